-- Which sessions are private. A mark holds in all of a user's projects, so it is kept in their state
-- folder, and nothing prunes it.
local clock = require("base.clock")
local descent = require("place.descent")
local failure = require("base.failure")
local fs = require("base.fs")
local state = require("place.state")
local tables = require("base.tables")
local user = require("place.user")

---@class PrivateMark
---@field session string its host's id
---@field since number epoch milliseconds
---@field parent? string the private session that it comes from

local private = {}

---What a person or an agent is told of something that is not done for such a session.
private.REASON = "the session is private"

---@return string
local function folder()
  return user.state_dir() .. "/private"
end

---@param id string
---@return string
local function path_of(id)
  return state.keyed_path(folder(), id, 32)
end

---A session can become private at any moment, by another process too: ask just before storing.
---@param id string the session's, as its host gives it
---@return boolean
function private.is_private(id)
  return fs.kind(path_of(id)) ~= nil
end

---Of stored logs. A subagent or a fork that ran while Watchkeep was away has no mark of its own.
---@param headers { id: string, parent: string? }[]
---@return table<string, string> reasons for which a session is private, by its id
function private.among(headers)
  local reasons, known = {}, {}
  for _, header in ipairs(headers) do
    for _, id in ipairs({ header.id, header.parent }) do
      reasons[id] = private.is_private(id) and private.REASON or nil
    end
    if header.parent then
      table.insert(known, { session = header.id, parent = header.parent })
    end
  end
  for _, child in ipairs(descent.below(tables.sorted_keys(reasons), known)) do
    reasons[child.session] = "it comes from a private session"
  end
  return reasons
end

---It syncs.
---@param id string
---@param parent? string
function private.mark(id, parent)
  if not fs.kind(path_of(id)) then
    failure.check(state.write(path_of(id), { session = id, since = clock.now(), parent = parent }))
  end
end

---@param id string
function private.lift(id)
  failure.check(fs.remove(path_of(id)))
end

---@return PrivateMark[] oldest first
function private.list()
  ---@type PrivateMark[]
  local marks = tables.filter(state.read_all(folder()), function(mark)
    return type(mark.session) == "string" and type(mark.since) == "number"
  end)
  table.sort(marks, function(a, b)
    return a.since < b.since
  end)
  return marks
end

return private
