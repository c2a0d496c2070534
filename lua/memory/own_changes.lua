-- What each session has itself done to the memory with the agent's tool. It is kept in the state
-- folder, since an MCP server and the engine that briefs the session are two processes. It blocks.
local document = require("memory.document")
local failure = require("base.failure")
local framing = require("model.framing")
local state = require("place.state")
local tables = require("base.tables")

---@class OwnChanges
---@field forgets integer entries that it, or a subagent of it, has removed
---@field last table<string, "added"|"removed"> by an entry's id

local own_changes = {}

local KEPT_SESSIONS = 200

---@param project Project
---@return string
local function folder_of(project)
  return project.state_dir .. "/memory/own"
end

---@param project Project
---@param session string
---@return string
local function path_of(project, session)
  return state.keyed_path(folder_of(project), session, 24)
end

---@param project Project
---@param session string
---@return OwnChanges
function own_changes.read(project, session)
  return tables.merge({ forgets = 0, last = {} }, state.read(path_of(project, session)) or {})
end

---An agent may make several calls at once, and each must count the others' forgets.
---@param project Project
---@return HeldLock
function own_changes.lock(project)
  return (failure.check(state.lock(folder_of(project))))
end

---The caller holds the lock.
---@param project Project
---@param caller ToolCaller
---@param said string the entry's text
---@param change "added"|"removed"
function own_changes.note(project, caller, said, change)
  local own = own_changes.read(project, caller.agent)
  own.last[document.id_of(said)] = change
  -- Hooks know an entry by its escaped text.
  local escaped = framing.escape_tags(said, require("memory.briefing_text").TAGS)
  own.last[document.id_of(escaped)] = change
  state.note(path_of(project, caller.agent), own)
  if change == "removed" then
    local whole = own_changes.read(project, caller.session)
    whole.forgets = whole.forgets + 1
    state.note(path_of(project, caller.session), whole)
  end
  state.prune(folder_of(project), KEPT_SESSIONS)
end

---Leaves out what the session did itself. Once someone has undone that, a repeat is news again.
---@generic T: { id: string }
---@param project Project
---@param session string
---@param entries T[]
---@param change "added"|"removed" what has become of them
---@return T[] news
function own_changes.news_among(project, session, entries, change)
  if not entries[1] then
    return entries
  end
  local own, is_undone = own_changes.read(project, session), false
  local news = tables.filter(entries, function(entry)
    if own.last[entry.id] and own.last[entry.id] ~= change then
      own.last[entry.id], is_undone = nil, true
    end
    return not own.last[entry.id]
  end)
  if is_undone then
    state.note(path_of(project, session), own)
  end
  return news
end

return own_changes
