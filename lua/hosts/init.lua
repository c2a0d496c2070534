-- The hosts that Watchkeep knows, one folder each. A host is a table of abilities, and one that it
-- leaves out is one that it lacks.
local modules = require("base.modules")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")

---What lua/hosts/<name>/init.lua returns. A record is one decoded line of a log, of any shape.
---@class Host
---@field name string that of its folder
---@field label string what people call it; heads session.md
---@field read_header HeaderReader
---@field header_hint string what that looks for, to explain a refusal
---@field keys JsonlKeys where its records keep their type and time
---@field record_types table<RecordPurpose, string[]> a reader decodes no records but those it needs
---@field message fun(record: table): Message? nil if the record is no part of the conversation
---@field title? fun(record: table): string?
---@field usage? fun(record: table): RequestSize
---@field holds_every_record? fun(old: JsonlReader, new: JsonlReader): boolean of two logs of one session
---@field generations? Generations
---@field store? LogStore
---@field home_files? fun(): HomeFiles
---@field hooks? Hooks for a host that calls a command at each moment of a session
---@field connect? fun(client: Client, introduction: table): LiveHost

---Gives nil if a log that starts with `line` is not this host's. Otherwise it may read on in `rest`.
---@alias HeaderReader fun(line: string, rest: JsonlReader): HeaderFields?

---What a host found at the start of a log. Nothing has been checked.
---@class HeaderFields
---@field id any
---@field started any epoch milliseconds, or an ISO time
---@field cwd any
---@field version any
---@field is_record? boolean the first line is a record like the rest, and so gets a block

---@alias RecordPurpose "message"|"prompt"|"title"|"usage" a prompt is a message that can be a person's

---@class RequestSize
---@field tokens integer of the request that a record answers; 0 if it answers none
---@field window? integer the model's

---The logs that a host keeps for itself.
---@class LogStore
---@field root fun(): string
---@field stored fun(): StoredLog[] the newest of each session
---@field is_filed_under fun(log: StoredLog, root: string): boolean by its path alone

---For a host that numbers a session's logs by their names. A higher generation is later.
---@class Generations
---@field of fun(name: string): number? nil if the host gives no log that name
---@field newest fun(names: string[]): string[] those of the highest generation
---@field name_hint string the names that it gives, to explain a refusal

---@class HomeFiles
---@field folder string
---@field host_writes string[] the names in it that the host writes as it runs
---@field people_write string[] those that only people write

local hosts = {}

---Earlier releases knew no other, so it stands in wherever nothing says whose a thing is.
hosts.DEFAULT = "dsh"

---@param name string
---@return Host
function hosts.named(name)
  return (require("hosts." .. name))
end

---@type Host[]?
local known

---@return Host[] by name
function hosts.all()
  known = known or tables.filter_map(modules.find("^lua/hosts/([%w_]+)/init%.lua$"), hosts.named)
  return known
end

---@param ability string
---@return any[] that ability of each host that has it
function hosts.abilities(ability)
  return tables.filter_map(hosts.all(), function(host)
    return host[ability]
  end)
end

---@param host Host
---@param ... RecordPurpose
---@return string[]
function hosts.record_types(host, ...)
  local types = {}
  for _, purpose in ipairs({ ... }) do
    tables.extend(types, host.record_types[purpose] or {})
  end
  return types
end

---For a record whose host is not known.
---@param record any
---@return Message?
function hosts.message(record)
  return hosts.named(hosts.DEFAULT).message(table_or_empty(record))
end

return hosts
