-- Redaction of all that is derived from a session or a file. Redact first, cut afterwards:
-- half a secret no longer matches. Where a team has patterns, a task waits for the worker.
local digest = require("core.digest")
local failure = require("base.failure")
local faults = require("script.faults")
local layers = require("script.layers")
local log = require("base.log")
local secrets = require("redact.secrets")
local shared = require("core.shared")
local tables = require("base.tables")
local worker = require("script.worker")

---@alias PatternSource { script: Script, patterns: string[] }

local redact = {}

-- A script's deadline is granted once for each this much text.
local BYTES_PER_DEADLINE = 256 * 1024
local NOT_APPLIED = "Your own redaction patterns were not all applied: "

---@param project Project
---@param in_force? Script[] its redact.lua of each layer, if they have just been read
---@return PatternSource[] usable
---@return string? reason why they are not all that the team wants applied
local function pattern_sources(project, in_force)
  in_force = in_force or layers.in_force(project.root, "redact")
  local usable, reason = {}, nil
  local working = layers.working(project, "redact")
  local approved = in_force[1] and in_force[1].layer == "project" and in_force[1]
  if working and working.problem then
    reason = working.file .. " " .. working.problem
  elseif working and not layers.same(working, approved or nil) then
    reason = working.file .. " awaits approval: run `watchkeep policy trust` or /policy trust"
  end
  for _, script in ipairs(in_force) do
    local list, broken = require("script.returned").by(script, secrets.redact)
    local suspended = faults.history(script).suspended
    reason = reason or broken or suspended
    if list and list[1] and not suspended then
      table.insert(usable, { script = script, patterns = list })
    end
  end
  return usable, reason
end

---Why the team's own patterns cannot be applied just now, if so. Callers then fail closed.
---@param project Project
---@return string? reason
function redact.blocked(project)
  return (select(2, pattern_sources(project)))
end

---A line for the reply to a command that went ahead while `blocked`.
---@param project Project
---@return string line with its leading newline, or empty
function redact.caveat(project)
  local blocked = redact.blocked(project)
  return blocked and "\n" .. NOT_APPLIED .. blocked or ""
end

---Changes whenever the built-in rules or the team's patterns do, so that a cache of redacted text can be dropped.
---@param project Project
---@return string
function redact.fingerprint(project)
  local lists = tables.filter_map(pattern_sources(project), function(source)
    return table.concat(source.patterns, "\0")
  end)
  return digest.sha256(secrets.fingerprint() .. table.concat(lists, "\0"))
end

---The built-in formats go first, so that no pattern can break one up and leave a part of it.
---@param sources PatternSource[]
---@param source string
---@return string redacted
---@return { script: Script, fault: Fault }[] failures
function redact.apply(sources, source)
  source = secrets.redact(source)
  local spans, failures = "", {}
  for _, from in ipairs(sources) do
    local reply, fault = worker.call({
      operation = "match",
      scripts = { { file = from.script.file } },
      patterns = from.patterns,
      text = source,
      time_ms = worker.TIME_MS * (1 + #source // BYTES_PER_DEADLINE),
      memory_bytes = worker.MEMORY_BYTES + 16 * #source,
    })
    fault = fault or assert(reply).fault
    if fault then
      fault.message = "a pattern " .. (fault.kind == "call" and "failed: " or "") .. fault.message
      table.insert(failures, { script = from.script, fault = fault })
    else
      spans = spans .. assert(reply).spans
    end
  end
  return require("redact.patterns").replace(source, spans), failures
end

---@param project Project
---@param in_force Script[]
---@param source string
---@return string redacted
---@return string? reason
local function apply_and_record(project, in_force, source)
  local sources, reason = pattern_sources(project, in_force)
  local redacted, failures = redact.apply(sources, source)
  for _, failed in ipairs(failures) do
    faults.record(failed.script, failed.fault, failed.fault.kind ~= "stall")
    reason = reason or faults.describe(failed.fault)
  end
  if reason then
    return redacted, reason
  end
  return redacted
end

---For a caller that withholds the text when it is given a reason.
---@param project Project
---@param source string
---@return string redacted
---@return string? reason set when the team's own patterns could not be applied
function redact.attempt(project, source)
  local in_force = layers.in_force(project.root, "redact")
  if in_force[1] then
    return worker.in_turn(project.root, apply_and_record, project, in_force, source)
  end
  return apply_and_record(project, in_force, source)
end

---Once in a process for each cause, whichever of its jobs comes upon it.
---@param project Project
---@param reason string
local function warn(project, reason)
  local key = "redact.warned " .. project.root
  if shared.get(key) ~= reason then
    shared.set(key, reason)
    log.warn("%s%s", NOT_APPLIED, reason)
  end
end

---For a terminal command that stores text which was redacted earlier, if at all.
---@param project Project
function redact.warn_if_blocked(project)
  local blocked = redact.blocked(project)
  if blocked then
    warn(project, blocked)
  end
end

---Like `attempt`, for a caller that goes on regardless: the terminal or the host's log is warned.
---@param project Project
---@param source string
---@return string redacted
---@return string? reason
function redact.text(project, source)
  local redacted, reason = redact.attempt(project, source)
  if not reason then
    return redacted
  end
  warn(project, reason)
  return redacted, reason
end

---Like `attempt`, but throws while the team's own patterns cannot be applied.
---@param project Project
---@param source string
---@param by_request? boolean a person asked for this, so the built-in redaction alone will do
---@return string redacted
function redact.or_fail(project, source, by_request)
  if by_request then
    return (redact.text(project, source))
  end
  local redacted, reason = redact.attempt(project, source)
  failure.check(not reason, reason)
  return redacted
end

return redact
