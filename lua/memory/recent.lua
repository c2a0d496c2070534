-- Which entries were stored last, so that a full memory makes room for them. An id depends only on
-- the text, so one list serves every scope and worktree of this user's. It blocks.
local document = require("memory.document")
local state = require("place.state")
local tables = require("base.tables")
local user = require("place.user")

local recent = {}

local KEPT = 2000

---@return string
local function path()
  return user.state_dir() .. "/recent-entries.json"
end

---@return string[] ids newest first
function recent.ids()
  return (state.read(path()) or {}).ids or {}
end

---It only informs, so a failure does not fail the write.
---@param done Patch
function recent.note(done)
  local ids = tables.filter_map(tables.joined(done.add, done.revise), function(operation)
    return document.id_of(operation.text)
  end)
  if not ids[1] then
    return
  end
  local _ <close> = state.lock(path())
  local is_new = tables.set(ids)
  local earlier = tables.filter(recent.ids(), function(id)
    return not is_new[id]
  end)
  state.note(path(), { ids = tables.first(tables.extend(ids, earlier), KEPT) })
end

return recent
