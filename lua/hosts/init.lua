-- The hosts that Watchkeep knows, one folder each. A host is a table of abilities, and a function
-- that it leaves out is an ability that it lacks.
local modules = require("base.modules")
local tables = require("base.tables")

---What lua/hosts/<name>/init.lua returns. A record is one decoded line of a log, of any shape.
---@class Host
---@field message_types string[] the `type` of each record that can hold a message
---@field message fun(record: table): Message? nil if the record is no part of the conversation
---@field calls? fun(record: table): ToolCall[]? tool calls that a record holds outside any message
---@field connect? fun(client: Client): LiveHost

local hosts = {}

---@param name string
---@return Host
function hosts.named(name)
  return (require("hosts." .. name))
end

---@type Host[]?
local known

---@return Host[]
function hosts.all()
  known = known or tables.map(modules.find("^lua/hosts/([%w_]+)/init%.lua$"), hosts.named)
  return known
end

---@return string[] types of the records that can hold a message, so that a reader can skip the rest
function hosts.message_types()
  local types = {}
  for _, host in ipairs(hosts.all()) do
    tables.extend(types, host.message_types)
  end
  return types
end

---@param ability "message"|"calls"
---@param record any
---@return any? answer of the first host that knows the record
local function decode(ability, record)
  if type(record) ~= "table" then
    return nil
  end
  for _, host in ipairs(hosts.all()) do
    local decoded = host[ability] and host[ability](record)
    if decoded then
      return decoded
    end
  end
  return nil
end

---@param record any
---@return Message?
function hosts.message(record)
  return decode("message", record)
end

---All the tools that a record calls, in a message or otherwise.
---@param record any
---@return ToolCall[]
function hosts.calls(record)
  local message = hosts.message(record)
  if message then
    return message.calls
  end
  return decode("calls", record) or {}
end

return hosts
