-- What each session has been told of the memory, and so what is due before its next request.
-- It is kept in the state folder too, so that a new engine goes on where the old one stopped.
local briefing = require("memory.briefing")
local checkout = require("place.checkout")
local digest = require("core.digest")
local filepath = require("base.filepath")
local fs = require("base.fs")
local state = require("place.state")
local text = require("base.text")

---@class Knowledge
---@field known string the memory, later changes included
---@field version string of the files that it was read from
---@field window? integer of the model that it was fitted to

---@class Told
---@field sure? Knowledge absent until the session has had its briefing
---@field offered? Knowledge what it will know once `receipt` is delivered
---@field receipt? string

local told = {}

local KEPT_SESSIONS = 100

---Every change replaces a session's record, so a task can see whether it has been overtaken.
---@type table<Session, Told>
local records = setmetatable({}, { __mode = "k" })

---@param session Session
---@return string
local function path_of(session)
  return state.keyed_path(checkout.state_dir(session.root) .. "/briefings", session.id, 32)
end

---@param session Session
---@return Told
local function record_of(session)
  records[session] = records[session] or state.read(path_of(session)) or {}
  return records[session]
end

---@param session Session
---@param record Told
local function keep(session, record)
  records[session] = record
  state.note(path_of(session), record)
end

---@async
---@param session Session
---@param request { updates: integer?, window: integer? }
---@return Knowledge
---@return Offer
local function word_whole(session, request)
  local whole = briefing.whole(session, request.updates or 0, request.window)
  state.prune(filepath.parent(path_of(session)), KEPT_SESSIONS)
  return { known = whole.known, version = whole.version, window = request.window }, {
    text = text.trim(whole.sections.memory .. "\n\n" .. whole.sections.context),
    sections = whole.sections,
    summary = "Project memory",
    receipt = digest.uuid(),
  }
end

---@async
---@param session Session
---@param sure Knowledge
---@return Knowledge
---@return Offer? offer none if no entry differs
local function word_changes(session, sure)
  local changes = briefing.changes(session, sure.known, sure.window)
  local knowledge = { known = changes.known, version = changes.version, window = sure.window }
  if (changes.notice or "") == "" then
    return knowledge, nil
  end
  return knowledge, { text = changes.notice, summary = changes.summary, receipt = digest.uuid() }
end

---The whole briefing if the session has none, and otherwise what has changed since. While nothing
---has, this starts no job and writes nothing.
---@async
---@param session Session
---@param request { afresh: boolean?, updates: integer?, window: integer? }
---@return Offer?
function told.offer(session, request)
  if request.afresh then
    records[session] = {}
  end
  local sure = record_of(session).sure
  if sure and sure.version == briefing.version(session:project()) then
    return nil
  end
  local before = { sure = sure }
  records[session] = before
  local knowledge, offer
  if sure then
    knowledge, offer = word_changes(session, sure)
  else
    knowledge, offer = word_whole(session, request)
  end
  if records[session] ~= before then
    return offer -- the host has asked again, or compacted, and no longer waits for this answer
  elseif offer then
    keep(session, { sure = sure, offered = knowledge, receipt = offer.receipt })
  else
    keep(session, { sure = knowledge })
  end
  return offer
end

---Only the latest offer's receipt counts.
---@param session Session
---@param receipt string
function told.confirm(session, receipt)
  local record = record_of(session)
  if record.receipt == receipt then
    keep(session, { sure = record.offered })
  end
end

---Its next request, if there is one, needs the whole briefing again. The file goes, or those of
---sessions that are over would push out those of the living.
---@param session Session
function told.forget(session)
  records[session] = {}
  fs.remove(path_of(session))
end

return told
