local drafts = require("handoff.draft")
local errors = require("project.errors")
local failure = require("base.failure")
local file = require("handoff.file")
local machine = require("handoff.machine")
local redact = require("redact")
local status = require("handoff.status")
local text = require("base.text")
local values = require("settings.values")

local USAGE = [[
Usage:
/handoff [now]: hand off at once
/handoff status
/handoff on|off: automatic handoff
/handoff auto: an adaptive threshold
/handoff 60%: a fixed threshold, as a share of the window (or 0.6)
/handoff threshold auto|60%|400k
/handoff target 64k: how much is summarised
/handoff keep 20k: how much is carried as it is
/handoff thinking off|session
/handoff pending defer|wait
/handoff lang auto|en|zh]]

local SWITCHES = { on = true, off = false }
local SETTINGS = {
  threshold = "handoffThreshold",
  target = "handoffTargetTokens",
  keep = "handoffKeepTokens",
  thinking = "handoffSummaryThinking",
  pending = "handoffPendingQuestion",
  lang = "handoffLanguage",
  ["budget summary"] = "handoffTargetTokens",
  ["budget recent"] = "handoffKeepTokens",
}

---@param input string
---@return table<string, any>
local function parse_ratio(input)
  local assignments = values.check("handoffThreshold", input)
  if not (assignments and assignments.handoffThresholdRatio) then
    local range = values.expected(values.declarations().handoffThresholdRatio)
    failure.usage(
      "A ratio is %s, or the same in percent. For a token count, use /handoff threshold 400k.",
      range
    )
  end
  return assignments --[[@as table]]
end

---@param input string in lower case, with single spaces
---@return table<string, any> assignments
local function parse(input)
  if SWITCHES[input] ~= nil then
    return { handoffEnabled = SWITCHES[input] }
  elseif input == "auto" then
    return { handoffAdaptive = true }
  elseif input:find("^[%d.-]") then
    return parse_ratio(input)
  end
  local form = input:match("^budget %S+") or input:match("^%S+")
  local name, written = SETTINGS[form], input:sub(#form + 2)
  local declaration = values.declarations()[name] or failure.usage("%s", USAGE)
  local amount = declaration.type == "count" and values.parse_amount(written)
  local assignments = values.check(name, amount or written)
  if not assignments then
    failure.usage("/handoff %s takes %s.", form, values.expected(declaration))
  end
  return assignments --[[@as table]]
end

---@param session Session
---@param language string?
local function require_wording(session, language)
  if language and language ~= "auto" then
    local worded = drafts.wording(session:project(), session, { language = language }).language
    if worded ~= language and not text.starts_with(language, worded .. "-") then
      failure.usage(
        "/handoff lang takes auto, en, zh or a language that your policies add; none has words for %s.",
        language
      )
    end
  end
end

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
    return ("has handed off to %s, and will not again by itself"):format(seen.successor)
  elseif seen.gauge.lacks then
    return "cannot hand off: this host lacks " .. seen.gauge.lacks
  end
  return "has not handed off"
end

---@type Operation
local now = {
  word = "now",
  summary = "Hand this work to a fresh session",
  callers = "person",
  needs_session = true,
  slash = {
    "handoff",
    aliases = { "handoff now", "handoff force" },
    menu = {
      description = "Hand this work to a fresh session, or set when that happens",
      hint = "[now|status|on|off|auto|60%|target <n>|keep <n>|thinking|pending|lang]",
      usage = USAGE,
      tidy = function(typed)
        return text.collapse((typed:gsub("\u{3000}", " "))):lower()
      end,
    },
  },
  run = function(_, call)
    local result = machine.request(call.session)
    return { data = result, failed = result.outcome ~= "done" and result.outcome ~= "queued" }
  end,
  describe = function(result, call)
    if result.outcome == "queued" then
      return "A turn is running. The handoff follows when it ends, unless you press Stop."
    elseif result.outcome == "failed" then
      local said = "The handoff failed: %s. This session is unchanged; see %s"
      return said:format(result.reason, errors.path(call.project))
    elseif result.outcome ~= "done" then
      return "No handoff: " .. result.reason
    end
    return ("Handed off to %s\nSummary: %s"):format(result.child, file.path(call.project))
      .. redact.caveat(call.project)
  end,
}

---@type Operation
local show_status = {
  word = "status",
  summary = "Show how near this session is to a handoff",
  callers = "anyone",
  needs_session = true,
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

---@type Operation
local configure = {
  word = "configure",
  summary = "Change one setting of the handoff",
  parameters = { { name = "change", type = "string", help = "Such as `off` or `keep 20k`" } },
  callers = "person",
  needs_session = true,
  slash = { "handoff <change>" },
  run = function(arguments, call)
    local assignments = parse(arguments.change)
    require_wording(call.session, assignments.handoffLanguage)
    local saved, problem = call.session.host.save_settings(assignments)
    if not saved then
      failure.raise("The setting was not saved: %s.", problem)
    end
    return { data = { saved = assignments }, extra = call.session:project().settings }
  end,
  describe = function(data, _, settings)
    if data.saved.handoffAdaptive ~= nil then
      return ("Saved. The threshold is %s."):format(status.mode(settings))
    end
    return ("Saved. %s is %s."):format(next(data.saved))
  end,
}

---@type Operation
return { summary = "Hand off", members = { now, show_status, configure }, terminal = false }
