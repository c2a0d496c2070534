-- What each session has been told of the memory, and so what is due before its next request.
-- It is kept in the state folder too, so that a new engine goes on where the old one stopped.
local briefing = require("memory.briefing")
local checkout = require("place.checkout")
local digest = require("core.digest")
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
local function folder_of(session)
  return checkout.state_dir(session.root) .. "/briefings"
end

---@param session Session
---@return string
local function path_of(session)
  return ("%s/%s.json"):format(folder_of(session), digest.sha256(session.id):sub(1, 32))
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
---@param updates integer
---@param window integer?
---@return Told
---@return Offer
local function offer_whole(session, updates, window)
  local whole, receipt = briefing.whole(session, updates, window), digest.uuid()
  state.prune(folder_of(session), KEPT_SESSIONS)
  local offered = { known = whole.known, version = whole.version, window = window }
  return { offered = offered, receipt = receipt }, {
    text = text.trim(whole.sections.memory .. "\n\n" .. whole.sections.context),
    sections = whole.sections,
    summary = "Project memory",
    receipt = receipt,
  }
end

---@async
---@param session Session
---@param sure Knowledge
---@return Told
---@return Offer? offer none if no entry differs
local function offer_changes(session, sure)
  local changes, receipt = briefing.changes(session, sure.known, sure.window), digest.uuid()
  local offered = { known = changes.known, version = changes.version, window = sure.window }
  if (changes.notice or "") == "" then
    return { sure = offered }, nil
  end
  local offer = { text = changes.notice, summary = changes.summary, receipt = receipt }
  return { sure = sure, offered = offered, receipt = receipt }, offer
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
  local record, offer
  if sure then
    record, offer = offer_changes(session, sure)
  else
    record, offer = offer_whole(session, request.updates or 0, request.window)
  end
  -- A host that has asked again, or compacted, is no longer waiting for this answer.
  if records[session] == before then
    keep(session, record)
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

---@param session Session whose next request needs the whole briefing again
function told.forget(session)
  keep(session, {})
end

return told
