-- The agent's tools, for a host that registers them itself.
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")
local tools = require("operation.tools")

---@async
---@param operation Operation
---@param project Project?
---@param client Client
---@return { name: string, description: string, parameters: table }
local function describe(operation, project, client)
  local offer = tools.offer(operation, project, client.settings)
  return { name = offer.name, description = offer.description, parameters = offer.schema }
end

---@param name string
---@return Operation
local function named(name)
  local operation = tools.find(name)
  if not operation then
    failure.usage("unknown tool %s", text.quote(name))
  end
  return assert(operation)
end

---@type table<string, Method>
return {
  ["tools/list"] = {
    params = {},
    ---@async
    run = function(_, _, client)
      ---@async
      local described = tables.filter_map(tools.all(), function(operation)
        return describe(operation, nil, client)
      end)
      return { tools = described }
    end,
  },
  ["tools/describe"] = {
    params = { session = "session", name = "string" },
    ---@async
    run = function(params, session, client)
      return describe(named(params.name), session:project(), client)
    end,
  },
  ["tools/call"] = {
    params = { session = "session", name = "string", arguments = "object?" },
    ---@async
    run = function(params, session)
      local asker = { project = session:project(), session = session }
      return { text = (tools.call(named(params.name), params.arguments or {}, asker)) }
    end,
  },
}
