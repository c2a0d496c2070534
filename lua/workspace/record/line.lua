-- One entry of the change record as a line of JSON.
local json = require("base.json")
local tables = require("base.tables")

---@class RecordEntry
---@field path string
---@field action "created"|"modified"|"deleted"
---@field version? FileVersion that the change left
---@field digest? string of the content that it left
---@field from? string the digest before
---@field host? string
---@field session? string absent if the author is not known
---@field client? string tells two live clients with one session id apart
---@field mixed? boolean made on top of a change that its writer had not seen
---@field command? boolean made by a shell command, and not by a file tool
---@field rewritten? boolean it is known to be more than a touch; not stored
---@field time? integer epoch milliseconds; the record adds it
---@field order? integer likewise: rises with each entry of a path, whatever the clock does

local line = {}

local ACTIONS = tables.set({ "created", "modified", "deleted" })
local TEXTS = { "digest", "from", "host", "session", "client" }

---@param source table
---@return table? facts without the path, or anything of the wrong type
local function facts_of(source)
  local is_whole = ACTIONS[source.action]
    and math.type(source.time) == "integer"
    and math.type(source.order) == "integer"
  if not is_whole then
    return nil
  end
  local facts = { action = source.action, time = source.time, order = source.order }
  for _, key in ipairs(TEXTS) do
    facts[key] = type(source[key]) == "string" and source[key] or nil
  end
  if type(source.version) == "string" or source.version == false then
    facts.version = source.version
  end
  facts.mixed = source.mixed == true or nil
  facts.command = source.command == true or nil
  return facts
end

---The name comes first, so that lines can be indexed without being decoded.
---@param name string from `holders.name`
---@param entry RecordEntry
---@return string
function line.encode(name, entry)
  return ('{"path":"%s",%s'):format(name, json.encode(assert(facts_of(entry))):sub(2))
end

---@param written string
---@return string? name
function line.name(written)
  return written:match('^{"path":"([^"]+)"')
end

---@param written string a line that has a name
---@param path string what that stands for
---@return RecordEntry? entry nil if the line is damaged
function line.decode(written, path)
  local entry = facts_of(json.decode(written) or {})
  if entry then
    entry.path = path
  end
  return entry
end

return line
