-- What each session has been told by one feature, and the offer that would add to it. It is kept in
-- the state folder too, so that a new engine goes on where the old one stopped.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local fs = require("base.fs")
local state = require("place.state")

---@class Told
---@field sure? table absent until the session has been told
---@field offered? table what it will know once `receipt` is delivered
---@field receipt? string
---@field afresh? boolean its host has dropped what it was told, whatever its transcript holds

---@class Knowledge
---@field private folder string
---@field private records table<Session, Told> every change replaces one, so a task can see whether it has been overtaken
local Knowledge = {}
Knowledge.__index = Knowledge

local KEPT_SESSIONS = 100

---@param folder string its name, in each project's state folder
---@return Knowledge
function Knowledge.new(folder)
  return setmetatable({ folder = folder, records = setmetatable({}, { __mode = "k" }) }, Knowledge)
end

---@private
---@param session Session
---@return string
function Knowledge:path_of(session)
  return state.keyed_path(checkout.state_dir(session.root) .. "/" .. self.folder, session.id, 32)
end

---@param session Session
---@return Told
function Knowledge:of(session)
  self.records[session] = self.records[session] or state.read(self:path_of(session)) or {}
  return self.records[session]
end

---@private
---@param session Session
---@param record Told
function Knowledge:keep(session, record)
  self.records[session] = record
  state.note(self:path_of(session), record)
end

---@async
---@param session Session
---@param word async fun(before: Told): table, Offer? what the session would know, and any text that takes
---@return Offer?
function Knowledge:offer(session, word)
  local record = self:of(session)
  local before = { sure = record.sure, afresh = record.afresh }
  self.records[session] = before
  local known, offer = word(before)
  if not before.sure then
    state.prune(filepath.parent(self:path_of(session)), KEPT_SESSIONS)
  end
  if self.records[session] ~= before then
    -- The host has asked again, or compacted. A hook would still print this text, a second time.
    return not session.client.uses_hooks and offer or nil
  elseif offer then
    self:keep(
      session,
      { sure = before.sure, afresh = before.afresh, offered = known, receipt = offer.receipt }
    )
  else
    self:keep(session, { sure = known })
  end
  return offer
end

---Only the latest offer's receipt counts.
---@param session Session
---@param receipt string
function Knowledge:confirm(session, receipt)
  local record = self:of(session)
  if record.receipt == receipt then
    self:keep(session, { sure = record.offered })
  end
end

---The file goes, or those of sessions that are over would push out those of the living.
---@param session Session
function Knowledge:forget(session)
  self.records[session] = {}
  fs.remove(self:path_of(session))
end

---For a session whose next request holds nothing that it was told.
---@param session Session
function Knowledge:start_afresh(session)
  if session.client.uses_hooks then
    self:keep(session, { afresh = true })
  else
    self:forget(session)
  end
end

---A hook's text stays in the conversation, and is still there when that is resumed. Subagents are
---many and seldom resumed, so their transcripts have to tell.
---@param session Session
function Knowledge:leave(session)
  if not session.client.uses_hooks or session.subagent then
    self:forget(session)
  end
end

return Knowledge
