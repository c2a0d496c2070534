-- dsh-project-context sent its handoffs as if a person had, so they are known by their wording.
local text = require("base.text")

local earlier_handoff = {}

local OPENINGS = { en = "Handoff from session ", zh = "从会话 " }
local ENDINGS = {
  "what to do next.",
  "starting new work.",
  "waiting for and stop.",
  "接下来做什么。",
  "开始新的工作。",
  "并停下。",
}

---@param said string
---@return string? language in which it opens as a handoff does
function earlier_handoff.language(said)
  for language, opening in pairs(OPENINGS) do
    if text.starts_with(said, opening) then
      return language
    end
  end
  return nil
end

---@param said string
---@return boolean
function earlier_handoff.is_one(said)
  if not earlier_handoff.language(said) then
    return false
  elseif not (said:find("<handoff>", 1, true) and said:find("</handoff>", 1, true)) then
    return false
  end
  for _, ending in ipairs(ENDINGS) do
    if text.ends_with(text.trim(said), ending) then
      return true
    end
  end
  return false
end

return earlier_handoff
