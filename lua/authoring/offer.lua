-- What a person reads before approving scripts, and what each session was last shown.
local digest = require("core.digest")
local tables = require("base.tables")
local trust = require("policy.trust")

local offer = {}

---@type table<Session, string>
local shown = setmetatable({}, { __mode = "k" })

---Of both sides, since what is shown is their difference.
---@param pending PendingScript[]
---@return string
local function digest_of(pending)
  local parts = tables.filter_map(pending, function(script)
    local before, after = digest.sha256(script.approved or ""), digest.sha256(script.source or "")
    return table.concat({ script.name, script.change, before, after, script.problem }, " ")
  end)
  return table.concat(parts, "\n")
end

---@param session Session
---@param pending PendingScript[] none to forget what was shown
function offer.record(session, pending)
  shown[session] = pending[1] and digest_of(pending)
end

---@param session Session
---@param pending PendingScript[]
---@return string? objection to approving them in that session
function offer.objection(session, pending)
  if not trust.any_approvable(pending) then
    return "the scripts must be mended first"
  elseif not shown[session] then
    return "read the scripts below, then run /policy trust again"
  elseif shown[session] ~= digest_of(pending) then
    return "the scripts have changed since /policy showed them"
  end
  return nil
end

---@param script PendingScript
---@return string
function offer.refusal(script)
  local said = ("%s cannot be approved: it %s"):format(script.file, script.problem)
  if script.change == "new" then
    return said
  end
  return said .. "\nThe copy that you approved earlier still runs."
end

---@param changes ScriptChange[]
---@return string
function offer.describe(changes)
  local blocks = tables.filter_map(changes, function(script)
    local block = ("%s (%s)\n%s"):format(script.file, script.change, script.diff)
    if script.problem then
      return block .. offer.refusal(script)
    end
    return (block:gsub("\n$", ""))
  end)
  return table.concat(blocks, "\n\n")
end

---@param changes ScriptChange[]
---@return string
function offer.describe_in_session(changes)
  local advice = trust.any_approvable(changes) and "\n\nRun /policy trust to approve this." or ""
  return offer.describe(changes) .. advice
end

return offer
