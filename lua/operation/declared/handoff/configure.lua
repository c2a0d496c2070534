local drafts = require("handoff.draft")
local failure = require("base.failure")
local focus = require("handoff.focus")
local status = require("handoff.status")
local text = require("base.text")
local values = require("settings.values")

local USAGE = [[
Usage:
/handoff [now]: hand off at once
/handoff focus <text>: the same, with what the new session is to work on
/handoff preview [<focus>]: show what would be carried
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

---@type Operation
return {
  summary = "Change one setting of the handoff",
  parameters = { { name = "change", type = "string", help = "Such as `off` or `keep 20k`" } },
  callers = "person",
  needs_session = true,
  terminal = false,
  slash = {
    "handoff <change>",
    menu = {
      description = "Hand this work to a fresh session, or set when that happens",
      hint = "[now|focus <text>|preview|status|on|off|auto|60%|target <n>|keep <n>|thinking|pending|lang]",
      usage = USAGE,
      tidy = function(typed)
        typed = text.trim((typed:gsub("\u{3000}", " ")))
        return focus.is_meant(typed) and "focus " .. typed or typed
      end,
    },
  },
  run = function(arguments, call)
    local assignments = parse(text.collapse(arguments.change):lower())
    require_wording(call.session, assignments.handoffLanguage)
    local save = failure.check(call.session.host.save_settings, "this host cannot save settings")
    local saved, problem = save(assignments)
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
