-- The requests that the MCP server answers.
local caller_of = require("mcp.caller")
local checkout = require("place.checkout")
local failure = require("base.failure")
local json = require("base.json")
local locate = require("mcp.locate")
local projects = require("project")
local revisions = require("mcp.revisions")
local roots = require("mcp.roots")
local switch = require("place.switch")
local tables = require("base.tables")
local text = require("base.text")
local tools = require("operation.tools")

---@class McpMethod
---@field params table<string, string> see base/params.lua
---@field is_stateless? boolean no revision with a handshake has it
---@field is_listing? boolean a client may want to cache its result
---@field run async fun(request: McpRequest): table

local CAPABILITIES = { tools = json.object({}) }

---These hosts have no settings of their own for Watchkeep.
---@type SettingsSource[]
local HOST_SETTINGS = {}

---A call may yet name a project, so where there is none the user's own scripts give the wording.
---@async
---@param request McpRequest
---@return ToolOffer[] none where Watchkeep is switched off
local function offers(request)
  local found, root = failure.try(locate.root, request, {})
  local project
  if found and switch.is_off(root) then
    return {}
  elseif found and not checkout.is_home(root) then
    project = projects.open(root, HOST_SETTINGS)
  end
  ---@async
  return tables.filter_map(tools.all(), function(operation)
    return tools.offer(operation, project, HOST_SETTINGS)
  end)
end

---@async
---@param request McpRequest
---@param fields table
---@return table result
local function introduce(request, fields)
  local uses = tables.pluck(offers(request), "instructions")
  fields.capabilities = CAPABILITIES
  fields.instructions = uses[1] and table.concat(uses, " ") -- Codex shows only the first line
  return fields
end

---@param offer ToolOffer
---@return table
local function list_entry(offer)
  local annotations = { readOnlyHint = offer.is_read_only, openWorldHint = false }
  if not offer.is_read_only then
    -- No tool destroys what is stored: each change is journalled, and a person can undo it.
    annotations.destructiveHint = false
  end
  return {
    name = offer.name,
    description = offer.description,
    inputSchema = offer.schema,
    annotations = annotations,
  }
end

---@async
---@param operation Operation
---@param request McpRequest
---@return string said
local function use_tool(operation, request)
  local root = locate.root(request, locate.is_named(request) and {} or roots.folders(request))
  if checkout.is_home(root) then
    tools.refuse("no_project")
  end
  local call = { project = projects.open(root, HOST_SETTINGS), client = request.client }
  call.caller = caller_of(request.meta)
  return (tools.call(operation, request.params.arguments or {}, call))
end

---A refusal is a result and not an error of the protocol, so that the model gets to read it.
---@async
---@param request McpRequest
---@return table
local function call_tool(request)
  local operation = tools.find(request.params.name)
  if not operation then
    failure.usage("unknown tool %s", text.quote(request.params.name))
  end
  local question = not locate.is_named(request) and roots.question(request)
  if question then
    return question
  end
  local ok, outcome = failure.try(use_tool, operation, request)
  if not ok and outcome.kind == "bug" then
    error(outcome, 0)
  end
  local said = ok and outcome or outcome.message
  return { content = { { type = "text", text = said } }, isError = not ok }
end

---@type table<string, McpMethod>
return {
  ["initialize"] = {
    params = { protocolVersion = "string", capabilities = "object?" },
    ---@async
    run = function(request)
      request.server.capabilities = request.params.capabilities or {}
      local version = revisions.agree(request.params.protocolVersion)
      return introduce(request, { protocolVersion = version, serverInfo = revisions.IDENTITY })
    end,
  },
  ["server/discover"] = {
    params = {},
    is_stateless = true,
    is_listing = true,
    ---@async
    run = function(request)
      return introduce(request, { supportedVersions = revisions.ALL })
    end,
  },
  ["ping"] = {
    params = {},
    run = function()
      return {}
    end,
  },
  ["tools/list"] = {
    params = {},
    is_listing = true,
    ---@async
    run = function(request)
      return { tools = tables.filter_map(offers(request), list_entry) }
    end,
  },
  ["tools/call"] = {
    params = { name = "string", arguments = "object?", inputResponses = "object?" },
    run = call_tool,
  },
}
