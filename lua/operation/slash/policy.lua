local digest = require("core.digest")
local failure = require("base.failure")
local job = require("base.job")
local survey = require("policy.survey")
local tables = require("base.tables")
local text = require("base.text")
local trust = require("policy.trust")

local USAGE = "Usage: /policy, /policy trust or /policy revoke"

---What each session was last shown as awaiting approval.
---@type table<Session, string>
local shown = setmetatable({}, { __mode = "k" })

---Of both sides, since what is shown is their difference.
---@param pending PendingScript[]
---@return string
local function digest_of(pending)
  local parts = tables.map(pending, function(script)
    local before, after = digest.sha256(script.approved or ""), digest.sha256(script.source or "")
    return table.concat({ script.name, script.change, before, after, script.problem }, " ")
  end)
  return table.concat(parts, "\n")
end

---@async
---@param session Session
---@param pending PendingScript[]
---@return string
local function offer(session, pending)
  local described = job.run("policy.trust", "describe", pending)
  shown[session] = digest_of(pending)
  if not trust.any_approvable(pending) then
    return described
  end
  return described .. "\n\nRun /policy trust to approve this."
end

---@async
---@param session Session
---@param input string
---@return string
local function show(session, input)
  if input ~= "" then
    failure.usage(USAGE)
  end
  local project = session:project()
  local listing, pending = select(3, survey.list(project)), trust.pending(project)
  shown[session] = nil
  return text.printable(listing)
    .. (pending[1] and "\n\nApproval is waiting for:\n\n" .. offer(session, pending) or "")
end

---@async
---@param session Session
---@param input string
---@return string
local function revoke(session, input)
  if input ~= "" then
    failure.usage(USAGE)
  end
  shown[session] = nil
  return trust.confirm_revoked(job.run("policy.trust", "revoke", session.root))
end

---@param pending PendingScript[]
---@param seen string? the digest of what the session was last shown
---@return string? objection
local function objection_to(pending, seen)
  if not trust.any_approvable(pending) then
    return "the scripts must be mended first"
  elseif not seen then
    return "read the scripts below, then run /policy trust again"
  elseif seen ~= digest_of(pending) then
    return "the scripts have changed since /policy showed them"
  end
  return nil
end

---The outcome comes first, since DSH shows only the first line until the answer is opened.
---@async
---@param session Session
---@param input string
---@return string
local function approve(session, input)
  if input == "--revoke" then
    return revoke(session, "")
  elseif input ~= "" then
    failure.usage(USAGE)
  end
  local pending, seen = trust.pending(session:project()), shown[session]
  shown[session] = nil
  if #pending == 0 then
    return "Nothing awaits approval."
  end
  local objection = objection_to(pending, seen)
  if objection then
    failure.raise("Nothing was approved: %s.\n\n%s", objection, offer(session, pending))
  end
  local described = job.run("policy.trust", "describe", pending)
  local names, refused = job.run("policy.trust", "approve", session.root, pending)
  local answer = trust.confirm(names, refused) .. "\n\n" .. described
  failure.check(#names == #pending, answer)
  return answer
end

---@type table<string, SlashCommand>
return { policy = show, ["policy trust"] = approve, ["policy revoke"] = revoke }
