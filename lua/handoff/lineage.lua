-- What one handoff passes to the next. A host's log may have no room for it beside the first
-- message, so it is kept in the state folder, under a digest of that message's text: forks
-- copy the text, and a migration of the log leaves it alone. All of this blocks.
local failure = require("base.failure")
local framing = require("model.framing")
local fs = require("base.fs")
local json = require("base.json")
local printed_handoff = require("hosts.printed_handoff")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")
local user = require("place.user")

---@class Lineage
---@field version? integer
---@field parent? string the session that handed off
---@field language? string
---@field inARow? integer automatic handoffs with no human message between them
---@field userMessages? string[] redacted; a private session's are only in the message

local lineage = {}

local KEPT = 5000

---Not under a project, since a session can move from one to another.
---@return string
local function folder()
  return user.state_dir() .. "/handoffs"
end

---@param said string
---@return string
local function path_of(said)
  return state.keyed_path(folder(), said, 32)
end

---@param said string the text of a handoff's first message
---@param facts Lineage
---@return true?, string? message, string? code
function lineage.save(said, facts)
  state.prune(folder(), KEPT)
  return state.write(path_of(said), facts)
end

---Drops the user's words from what those sessions have passed on.
---@param ids string[]
function lineage.erase(ids)
  local is_named = tables.set(ids)
  for _, path in ipairs(fs.paths_in(folder())) do
    local facts = state.read(path) or {}
    if is_named[facts.parent] and facts.userMessages then
      facts.userMessages = nil
      failure.check(state.write(path, facts))
    end
  end
end

---@param handoff Message
---@return Lineage
function lineage.of(handoff)
  local source = handoff.lineage or {}
  if source.version then
    return source
  end
  return state.read(path_of(handoff.text)) or source
end

---@param handoff Message
---@return string[] said the user's own words that it passes down
function lineage.user_messages(handoff)
  local facts = lineage.of(handoff)
  local listed = facts.userMessages
  if printed_handoff.is_one(handoff.text) or (facts.version and not listed) then
    return framing.contents("user-message", text.clean(handoff.text))
  end
  return tables.filter(json.is_list(listed) and listed or {}, function(said)
    return type(said) == "string"
  end)
end

return lineage
