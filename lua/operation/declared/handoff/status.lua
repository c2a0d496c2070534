local status = require("handoff.status")
local successors = require("handoff.successors")

---@param gauge Gauge
---@return string
local function describe_use(gauge)
  if not gauge.tokens then
    return "unknown: the host does not count tokens"
  elseif not gauge.window then
    return ("%d tokens, of a window that is not known yet"):format(gauge.tokens)
  end
  local percent = 100 * gauge.tokens / gauge.window
  return ("%d / %d tokens (%.0f%%)"):format(gauge.tokens, gauge.window, percent)
end

---@param seen HandoffStatus
---@return string
local function describe_progress(seen)
  if seen.attempting then
    return "a handoff is under way"
  elseif seen.requested then
    return "hands off when this turn ends"
  elseif seen.successor then
    local ids = seen.successors and successors.ids(seen.successors) or seen.successor
    return ("has handed off to %s, and will not again by itself"):format(ids)
  elseif seen.gauge.lacks then
    return "cannot hand off: this host lacks " .. seen.gauge.lacks
  end
  return "has not handed off"
end

---@type Operation
return {
  summary = "Show how near this session is to a handoff",
  callers = "anyone",
  needs_session = true,
  terminal = false,
  slash = { "handoff status" },
  run = function(_, call)
    return { data = status.read(call.session) }
  end,
  describe = function(seen, call)
    local settings, language, threshold = call.project.settings, seen.language, "none"
    if settings.handoffLanguage == "auto" then
      language = ("auto (now %s)"):format(language)
    end
    if seen.threshold then
      threshold = ("%d tokens"):format(seen.threshold)
    elseif seen.reason then
      threshold = "none: " .. seen.reason
    end
    local lines = {
      "Automatic handoff: " .. (settings.handoffEnabled and "on" or "off"),
      "Context: " .. describe_use(seen.gauge),
      "Threshold: " .. threshold,
      "Mode: " .. status.mode(settings),
      ("Keep: %d tokens"):format(settings.handoffKeepTokens),
      "Thinking: " .. settings.handoffSummaryThinking,
      "Pending question: " .. settings.handoffPendingQuestion,
      "Language: "
        .. language
        .. (seen.worded ~= seen.language and ", worded in " .. seen.worded or ""),
      "This session: " .. describe_progress(seen),
    }
    if seen.held then
      table.insert(lines, ("Skipped since %s: %s"):format(seen.held.since, seen.held.reason))
    end
    if seen.failure then
      table.insert(lines, "Last attempt: " .. seen.failure)
    end
    return table.concat(lines, "\n")
  end,
}
