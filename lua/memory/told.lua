-- What each session has been told of the memory, and so what is due before its next request.
local Knowledge = require("session.knowledge")
local briefing = require("memory.briefing")
local digest = require("core.digest")
local inherited = require("session.inherited")
local text = require("base.text")

---@class KnownMemory
---@field version? string of the files that it was read from; absent while more of them is owed
---@field known? string the memory, later changes included
---@field window? integer of the model that it was fitted to
---@field heard? string[] the ids of the statements that it has been given
---@field progress? Progress in place of those two, for a session with hooks

---@alias BriefingRequest { afresh: boolean?, updates: integer?, window: integer?, memoryTool: boolean?, maxChars: integer? }

local told = { knowledge = Knowledge.new("briefings") }

---@async
---@param session Session
---@param request BriefingRequest
---@return KnownMemory
---@return Offer
local function word_whole(session, request)
  local whole = briefing.whole(session, request.updates or 0, request.window, request.memoryTool)
  local known = { known = whole.known, version = whole.version, window = request.window }
  known.heard = whole.heard
  local offer = {
    text = text.trim(whole.sections.memory .. "\n\n" .. whole.sections.context),
    sections = whole.sections,
    summary = "Project memory",
    receipt = digest.uuid(),
  }
  return known, offer
end

---@async
---@param session Session
---@param sure KnownMemory
---@return KnownMemory
---@return Offer? offer none if no entry differs
local function word_changes(session, sure)
  local changes = briefing.changes(session, sure.known or "", sure.window, sure.heard)
  local known = { known = changes.known, version = changes.version, window = sure.window }
  known.heard = changes.heard
  if (changes.notice or "") == "" then
    return known, nil
  end
  return known, { text = changes.notice, summary = changes.summary, receipt = digest.uuid() }
end

---@async
---@param session Session
---@param before Told
---@param max_chars integer
---@return KnownMemory
---@return Offer? offer none if nothing is due, or nothing fits
local function word_part(session, before, max_chars)
  local part = briefing.part(session, before.sure, inherited.hook_text(session, before), max_chars)
  local known = { progress = part.progress, version = part.is_complete and part.version or nil }
  known.heard = part.heard
  if part.text == "" then
    return known, nil
  end
  return known, { text = part.text, summary = "Project memory", receipt = digest.uuid() }
end

---The briefing if the session has none, and otherwise what has changed since. While nothing has,
---this starts no job and writes nothing.
---@async
---@param session Session
---@param request BriefingRequest
---@return Offer?
function told.offer(session, request)
  if request.afresh then
    told.knowledge:forget(session)
  end
  local record = told.knowledge:of(session)
  if record.sure and record.sure.version == briefing.version(session:project()) then
    return nil
  elseif inherited.is_unknown_yet(session, record) then
    return nil
  end
  ---@async
  return told.knowledge:offer(session, function(before)
    if request.maxChars then
      return word_part(session, before, request.maxChars)
    elseif before.sure then
      return word_changes(session, before.sure)
    end
    return word_whole(session, request)
  end)
end

return told
