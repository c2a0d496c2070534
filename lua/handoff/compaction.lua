-- After a host with hooks has compacted a session, offers what its summary must not lose.
local Knowledge = require("session.knowledge")
local async = require("base.async")
local conversation = require("session.conversation")
local digest = require("core.digest")
local errors = require("project.errors")
local failure = require("base.failure")
local gists = require("handoff.gist")
local job = require("base.job")
local tuning = require("policy.tuning")

local compaction = {}

local LATE_LINES_MS = 300 -- a host logs the last step after it has called the hook

local carried = Knowledge.new("compactions")

---Those begun while the host writes its summary, which takes it far longer.
---@type table<Session, { reading: Future, is_due: Future }>
local ahead = setmetatable({}, { __mode = "k" })

---A long transcript can take longer than a hook waits, and the next hook must not start again.
---@type table<Session, Future>
local readings = setmetatable({}, { __mode = "k" })

---@async
---@param session Session
---@return Gist
local function read(session)
  local source = gists.source(session, true)
  return job.run("handoff.gist", "of_pages", session:project(), source, conversation.whole(session))
end

---@async
---@param session Session
---@param max_chars integer
---@return string
local function word(session, max_chars)
  readings[session] = readings[session] or async.start(read, session)
  local gist, project = readings[session]:get(), session:project()
  local room = math.floor(max_chars * tuning.handoff(project).gist_share)
  return job.run_ahead("handoff.gist_text", "after_compaction", project, gist, room)
end

---@param session Session
function compaction.prepare(session)
  local is_due = async.future()
  ---@async
  local reading = async.start(function()
    is_due:wait(LATE_LINES_MS)
    return read(session)
  end)
  ahead[session] = { reading = reading, is_due = is_due }
end

---@param session Session
function compaction.note(session)
  if session.client.uses_hooks then
    local begun = ahead[session]
    readings[session], ahead[session] = begun and begun.reading, nil
    if begun then
      begun.is_due:settle(true)
    end
    carried:start_afresh(session)
  end
end

---@async
---@param session Session
---@param request { maxChars: integer? }
---@return Offer?
function compaction.offer(session, request)
  if not (request.maxChars and carried:of(session).afresh) then
    return nil
  elseif request.maxChars < tuning.handoff(session:project()).least_hook_chars then
    return nil
  end
  ---@async
  return carried:offer(session, function()
    local ok, said = failure.try(word, session, request.maxChars)
    if not ok then
      errors.record(session:project(), "handoff", said) -- once, and not at every hook
    end
    if not ok or said == "" then
      return {}, nil
    end
    return {}, { text = said, summary = "Carried over the compaction", receipt = digest.uuid() }
  end)
end

---@param session Session
---@param receipt string
function compaction.confirm(session, receipt)
  if session.client.uses_hooks and carried:of(session).receipt == receipt then
    readings[session] = nil
    carried:forget(session)
  end
end

return compaction
