-- Handoffs that release 1.0.0 made. It noted them nowhere, but the new session's log keeps the title
-- that it gave, even after a person has changed it. All of this blocks.
local failure = require("base.failure")
local json = require("base.json")
local jsonl = require("core.jsonl")
local records = require("hosts.dsh.records")
local state = require("place.state")
local store = require("hosts.dsh.store")
local tables = require("base.tables")
local titles = require("hosts.dsh.titles")

local earlier_successors = {}

local WANTED_TYPES = { "session", "session/title" }

---@param log DshLog
---@return { id: string, title: string, created: number }? successor if a handoff began it, and it took over
local function read_start(log)
  local options = { format = log.format, keys = records.KEYS, types = WANTED_TYPES }
  local reader <close> = failure.check(jsonl.open(log.path, options))
  local header = json.decode(reader:next() or "") or {}
  -- A fork holds a copy of the title.
  if type(header.id) ~= "string" or header.parentSession or header.isSeeded then
    return nil
  end
  -- DSH gives no title of its own to a session that a plugin begins, so the first is ours.
  for line in reader.next, reader do
    local title = records.title(json.decode(line) or {})
    if title then
      local created = tonumber(header.createdAt) or 0
      return titles.label_in(title) and { id = header.id, title = title, created = created }
    end
  end
  return nil
end

---@param root string a project's
---@return table[] successors oldest first
local function search(root)
  ---@type { created: number }[]
  local found = tables.filter_map(store.stored(), function(log)
    if not store.is_filed_under(log, root) then
      return nil
    end
    local is_readable, successor = failure.try(read_start, log)
    return is_readable and successor or nil
  end)
  table.sort(found, function(a, b)
    return a.created < b.created
  end)
  return found
end

---A project's logs are searched once, since no more such handoffs are made.
---@param project Project
---@param session string
---@return SuccessorName[] oldest first
function earlier_successors.of(project, session)
  local path = state.keyed_path(project.state_dir .. "/earlier-successors", store.root(), 16)
  local known = state.read(path)
  if not (known and json.is_list(known.successors)) then
    known = { successors = search(project.root) }
    state.note(path, known)
  end
  return tables.filter_map(known.successors, function(successor)
    if titles.label_in(successor.title) == titles.label(session) then
      return { id = successor.id, title = successor.title }
    end
    return nil
  end)
end

return earlier_successors
