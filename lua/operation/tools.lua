-- The agent's tools: a view of the operations that declare one, for every host.
local catalog = require("operation.catalog")
local checkout = require("place.checkout")
local digest = require("core.digest")
local failure = require("base.failure")
local operations = require("operation")
local policy = require("policy")
local settings = require("settings")
local switch = require("place.switch")
local tables = require("base.tables")
local text = require("base.text")

---@class ToolView
---@field name string
---@field is_read_only boolean
---@field policy string the decision that, given no facts, describes it in `text` and `instructions`
---@field parameters table<string, string> those that an agent may give, each with the field of that answer which describes it
---@field result async fun(outcome: Outcome, project: Project): string what the model reads

---@class ToolOffer
---@field name string
---@field is_read_only boolean
---@field description string
---@field instructions string when to use it, for a host that shows no description at first
---@field schema table its parameters, as JSON Schema

local tools = {}

local MAX_WORDING_CHARS = 2000 -- whatever a script answers
local SCHEMA_TYPES = { list = "array", path = "string" }

---@type string? stands for the session of whoever calls this process without naming one
local unnamed_session

---@param session Session?
---@return ToolCaller
function tools.caller_of(session)
  if session then
    return { session = (session.parent or session).id, agent = session.id }
  end
  unnamed_session = unnamed_session or ("mcp-" .. digest.uuid())
  return { session = unnamed_session, agent = unnamed_session }
end

---@return Operation[]
function tools.all()
  return tables.filter(catalog.all(), function(operation)
    return operation.tool ~= nil
  end)
end

---@param name string a tool's
---@return Operation?
function tools.find(name)
  return tables.filter(tools.all(), function(operation)
    return operation.tool.name == name
  end)[1]
end

---@param name string
---@param host_sources SettingsSource[]
---@return table answer
local function decide_for_user(name, host_sources)
  return policy.decide_for_user(name, { settings = settings.of(nil, host_sources).values })
end

---@param operation Operation
---@param wording table<string, string>
---@return table
local function schema_of(operation, wording)
  local schema = { type = "object", properties = {}, required = {} }
  for _, parameter in ipairs(operation.parameters) do
    local field = operation.tool.parameters[parameter.name]
    if field then
      local kind, optional = parameter.type:match("^(%a+)(%??)$")
      schema.properties[parameter.name] = {
        type = SCHEMA_TYPES[kind] or kind,
        enum = parameter.choices,
        description = text.head(wording[field] or "", MAX_WORDING_CHARS),
      }
      if optional == "" then
        table.insert(schema.required, parameter.name)
      end
    end
  end
  return schema
end

---@async
---@param operation Operation
---@param project Project? without one, only the user's scripts have a say
---@param host_sources SettingsSource[]
---@return ToolOffer
function tools.offer(operation, project, host_sources)
  local tool = assert(operation.tool)
  local wording = project and policy.decide(project, tool.policy, {})
    or decide_for_user(tool.policy, host_sources)
  local instructions = wording.instructions or ("%s: %s"):format(tool.name, wording.text)
  return {
    name = tool.name,
    is_read_only = tool.is_read_only,
    description = text.head(wording.text, MAX_WORDING_CHARS),
    instructions = text.head(instructions, MAX_WORDING_CHARS),
    schema = schema_of(operation, wording),
  }
end

---Throws.
---@async
---@param case "off"|"no_project"
function tools.refuse(case)
  failure.raise("%s", decide_for_user("prompts/tool_refusals", {})[case])
end

---Arguments that the tool does not have are passed over, as models add some of their own.
---An outcome that failed is thrown, in the words of its result.
---@async
---@param operation Operation
---@param given table<string, any>
---@param asker { project: Project, session: Session?, client: Client?, caller: ToolCaller? }
---@return string said
---@return Outcome
function tools.call(operation, given, asker)
  local tool, arguments = assert(operation.tool), {}
  if switch.is_off(asker.project.root) then
    tools.refuse("off")
  elseif not tool.is_read_only and checkout.is_home(asker.project.root) then
    tools.refuse("no_project")
  end
  for name in pairs(tool.parameters) do
    arguments[name] = given[name]
  end
  local call = tables.merge(asker, { view = "tool", by_person = false })
  local outcome = operations.perform(operation, arguments, call)
  local said = tool.result(outcome, asker.project)
  if outcome.failed then
    failure.raise("%s", said)
  end
  return said, outcome
end

return tools
