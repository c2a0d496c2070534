-- What a person wants the next session to work on.
local failure = require("base.failure")
local redact = require("redact")
local spelling = require("base.spelling")
local tables = require("base.tables")
local text = require("base.text")

local focus = {}

local MAX_CHARS = 2000

-- stylua: ignore
local SUBCOMMANDS = {
  "now", "force", "focus", "preview", "status", "on", "off", "auto", "threshold", "target", "keep",
  "thinking", "pending", "lang", "budget",
}
-- What people try when they do not remember one of those.
-- stylua: ignore
local GUESSES = {
  "help", "language", "enable", "disable", "cancel", "stop", "set", "show", "config", "settings",
  "adaptive", "automatic", "dry", "handoff",
}
local KNOWN = tables.joined(SUBCOMMANDS, GUESSES)
local VALUES = tables.set({ "on", "off", "auto", "status", "defer", "wait", "session", "en", "zh" })
local ABOUT_THE_COMMAND =
  { "交接", "阈值", "^预览", "^关闭自动", "^开启自动", "^查看状态" }
local IDEOGRAPH = "[\xE3-\xE9]" -- or kana, by its first byte: these are written without spaces
local LEAST_IDEOGRAPHS = 4
local MOST_WORDS_OF_A_SETTING = 3

---A handoff cannot be taken back, so what could be a slip for a subcommand is no focus.
---@param typed string what follows `/handoff`
---@return boolean
function focus.is_meant(typed)
  local words = {}
  for word in typed:lower():gmatch("[^%s=]+") do
    table.insert(words, word)
  end
  local first, last = words[1], words[#words]
  if not first or first:find("^[%d%p]") or text.matches_any(typed, ABOUT_THE_COMMAND) then
    return false
  elseif spelling.nearest(first:match("^%a*"), KNOWN) then
    return false
  elseif #words == 1 then
    return select(2, first:gsub(IDEOGRAPH, "")) >= LEAST_IDEOGRAPHS
  end
  return #words > MOST_WORDS_OF_A_SETTING or not (VALUES[last] or last:find("^%d"))
end

---@param project Project
---@param typed string?
---@return string? focus redacted; nil for none
function focus.check(project, typed)
  if not typed or text.is_blank(typed) then
    return nil
  elseif text.length(typed) > MAX_CHARS then
    failure.usage("A focus has at most %d characters. Send the rest as a message.", MAX_CHARS)
  end
  return (redact.text(project, text.trim(text.clean(typed))))
end

return focus
