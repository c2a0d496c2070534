-- The hosts that Watchkeep knows, one folder each. A host is a table of abilities, and one that it
-- leaves out is one that it lacks.
local modules = require("base.modules")
local tables = require("base.tables")

---What lua/hosts/<name>/init.lua returns. A record is one decoded line of a log, of any shape.
---@class Host
---@field name string that of its folder
---@field label? string what people call it; heads session.md
---@field recognise fun(line: string): boolean whether a log that starts with this line can be its own
---@field header_hint? string what `recognise` looks for, to explain a refusal
---@field read_header fun(field: fun(key: string): any): HeaderFields
---@field keys? JsonlKeys where its records keep their type and time
---@field record_types table<RecordPurpose, string[]> a reader decodes no records but those it needs
---@field message fun(record: table): Message? nil if the record is no part of the conversation
---@field title? fun(record: table): string?
---@field usage? fun(record: table): RequestSize?
---@field holds_every_record? fun(old: JsonlReader, new: JsonlReader): boolean of two logs of one session
---@field store? LogStore
---@field home_files? fun(): HomeFiles
---@field connect? fun(client: Client, introduction: table): LiveHost

---@alias RecordPurpose "message"|"prompt"|"title"|"usage" a prompt is a message that can be a person's

---@class RequestSize
---@field tokens integer of the request that a record answers; 0 if it answers none
---@field window? integer the model's

---The logs that a host keeps for itself. A session can have several; a higher generation is later.
---@class LogStore
---@field root fun(): string
---@field stored fun(): StoredLog[] the newest of each session
---@field is_filed_under fun(log: StoredLog, root: string): boolean by its path alone
---@field generation fun(name: string): number? nil if the host gives no log that name
---@field newest fun(names: string[]): string[] those of the highest generation
---@field name_hint string the names that it gives, to explain a refusal

---@class HomeFiles
---@field folder string
---@field host_writes string[] the names in it that the host writes as it runs
---@field people_write string[] those that only people write

local hosts = {}

---@param name string
---@return Host
function hosts.named(name)
  return (require("hosts." .. name))
end

---@type Host[]?
local known

---@return Host[] by name
function hosts.all()
  known = known or tables.map(modules.find("^lua/hosts/([%w_]+)/init%.lua$"), hosts.named)
  return known
end

---@param among Host[]
---@param ability string
---@return any[] that ability of each host that has it
function hosts.abilities(among, ability)
  return tables.map(among, function(host)
    return host[ability]
  end)
end

---@param among Host[]
---@param ... RecordPurpose
---@return string[]
function hosts.record_types(among, ...)
  local types = {}
  for _, host in ipairs(among) do
    for _, purpose in ipairs({ ... }) do
      tables.extend(types, host.record_types[purpose] or {})
    end
  end
  return types
end

---@param among Host[]
---@param ability "message"|"title"|"usage"
---@param record any
---@return any? answer of the first host that knows the record
function hosts.decode(among, ability, record)
  if type(record) ~= "table" then
    return nil
  end
  for _, host in ipairs(among) do
    local decoded = host[ability] and host[ability](record)
    if decoded then
      return decoded
    end
  end
  return nil
end

---For a record whose host is not known.
---@param record any
---@return Message?
function hosts.message(record)
  return hosts.decode(hosts.all(), "message", record)
end

return hosts
