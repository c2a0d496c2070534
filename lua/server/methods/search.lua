local catalog = require("operation.catalog")
local tables = require("base.tables")
local tools = require("operation.tools")

local SEARCH = assert(catalog.find("search"))

---@async
---@param project Project?
---@param client Client
---@return { description: string, query: string }
local function describe_tool(project, client)
  local offer = tools.offer(SEARCH, project, client.settings)
  return { description = offer.description, query = offer.schema.properties.query.description }
end

---@type table<string, Method>
return {
  ["search/describe"] = {
    params = { session = "session" },
    ---@async
    run = function(_, session, client)
      return describe_tool(session:project(), client)
    end,
  },
  ["search/tool"] = {
    params = {},
    ---@async
    run = function(_, _, client)
      return describe_tool(nil, client)
    end,
  },
  ["search/query"] = {
    params = { session = "session", query = "string" },
    ---@async
    run = function(params, session)
      local asker = { project = session:project(), session = session }
      local said, outcome = tools.call(SEARCH, params, asker)
      return tables.merge(outcome.data, { text = said })
    end,
  },
}
