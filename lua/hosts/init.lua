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
---@field message fun(record: table, header: SessionHeader?): Message? nil if the record is no part of the conversation
---@field title? fun(record: table): string?, boolean? true if a person chose it, so that only another such replaces it
---@field stored_title? fun(source: LogSource, header: SessionHeader): string? one that it keeps outside the log
---@field usage? fun(record: table, header: SessionHeader?): RequestSize
---@field sift? Sift for a host whose logs are not archived as they are
---@field record_key? fun(line: string): string? what stays the same when the host rewrites a record
---@field rewinds? Rewinds
---@field inherited? fun(source: LogSource, header: SessionHeader): Message[] those that a fork goes on from, if its log only refers to them
---@field inherited_in_archives? fun(path: string, find: fun(id: string): string?): Message[] likewise for an archive; `find` gives the path of another
---@field parts? fun(source: LogSource): LogSource[] all the files of that log's session, oldest first
---@field subagents? fun(path: string): string[] the logs that are filed under that one
---@field holds_every_record? fun(old: JsonlReader, new: JsonlReader): boolean of two logs of one session
---@field generations? Generations
---@field store? LogStore
---@field home_files? fun(environment: Environment?): HomeFiles by default as this process's variables have it
---@field hooks? Hooks for a host that calls a command at each moment of a session
---@field lender? fun(): Lender for one whose command can answer a question
---@field mcp? McpClues
---@field session_variable? string gives a command in its shell the id of the session
---@field todos? TodoReader
---@field hook_texts? HookTextReader
---@field has_history? fun(transcript: string): boolean if a fork's is written some time after it began
---@field skills_folder? string where in a project it looks for skills, if not in .agents/skills
---@field skill_calling? SkillCalling
---@field connect? fun(client: Client, introduction: table): LiveHost

---How its agents and its users call up a skill.
---@class SkillCalling
---@field tool? string the name of its tool for that
---@field argument? string of that tool, with the skill's name
---@field typed string a pattern that captures a name in a person's message, before which a space is put

---Gives the texts from hooks that the model still has. It blocks.
---@alias HookTextReader fun(transcript: string): string[]

---Gives nil if a log that starts with `line` is not this host's. Otherwise it may read on in `rest`.
---@alias HeaderReader fun(line: string, rest: JsonlReader, file_name: string): HeaderFields?

---Gives what is archived of a line of the host's own log, which may be damaged: the line, another, or
---nil for nothing. A record that it does not know is kept, and its kind is the second result. `state`
---is plain data that starts as `{ header = header }`, and lasts for all of a session's lines.
---@alias Sift fun(line: string, kind: string?, state: table): string?, string?

---Both read a session's archived lines. `trail` is plain data that starts empty.
---@class Rewinds
---@field turns_back fun(line: string, kind: string?, trail: table): boolean whether `abandoned` may now answer otherwise
---@field abandoned fun(lines: (fun(): string?, string?, integer), header: SessionHeader): LineRange[] ascending

---What a host found at the start of a log. Nothing has been checked.
---@class HeaderFields
---@field id any
---@field started any epoch milliseconds, or an ISO time
---@field cwd any
---@field version any
---@field is_record? boolean the first line is a record like the rest, and so gets a block
---@field parent? any the session that it was forked from, or whose subagent it is
---@field subagent? boolean
---@field title? any stands until a record gives another
---@field details? any a small table of the host's, which the archive's header keeps for it
---@field is_empty? boolean the log holds no conversation

---@alias RecordPurpose "message"|"prompt"|"title"|"usage" a prompt is a message that can be a person's

---@class RequestSize
---@field tokens integer of the request that a record answers; 0 if it answers none
---@field window? integer the model's
---@field request? any its id, where several records answer one request

---The logs that a host keeps for itself.
---@class LogStore
---@field root fun(): string
---@field stored fun(): StoredLog[] the newest of each session
---@field is_filed_under? fun(log: StoredLog, root: string): boolean by its path alone

---@class StoredLog: LogSource
---@field group? string the name of its project's folder

---For a host that numbers a session's logs by their names. A higher generation is later.
---@class Generations
---@field of fun(name: string): number? nil if the host gives no log that name
---@field newest fun(names: string[]): string[] those of the highest generation
---@field name_hint string the names that it gives, to explain a refusal

---@class HomeFiles
---@field folder string
---@field host_writes string[] the names in it that the host writes as it runs
---@field host_patterns? string[] match the paths of more such files, which no link is expected to move
---@field people_write string[] those that only people write

local hosts = {}

---Earlier releases knew no other, so it stands in wherever nothing says whose a thing is.
hosts.DEFAULT = "dsh"

---@param name string
---@return Host
function hosts.named(name)
  return (require("hosts." .. name))
end

---For a host's table, so that naming a host loads none of its files.
---@param name string the host's
---@return fun(file: string, member: string): function
function hosts.lazy(name)
  return function(file, member)
    local loaded
    return function(...)
      loaded = loaded or require(("hosts.%s.%s"):format(name, file))[member]
      return loaded(...)
    end
  end
end

---@type Host[]?
local known

---@return Host[] by name
function hosts.all()
  known = known or tables.filter_map(modules.find("^lua/hosts/([%w_]+)/init%.lua$"), hosts.named)
  return known
end

---@param name string from outside, so perhaps no host's
---@return Host?
function hosts.find(name)
  return tables.by_key(hosts.all(), "name")[name]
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

---@return string[] ids of the sessions whose hosts have started this process
function hosts.surrounding_sessions()
  return tables.filter_map(hosts.abilities("session_variable"), function(name)
    local id = os.getenv(name)
    return id ~= "" and id or nil
  end)
end

return hosts
