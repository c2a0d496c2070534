-- A model served without a reasoning parser thinks aloud in front of its answer, drafts and all.
-- Some chat templates put the opening tag in the prompt, so that the reply has only the closing one.
local tables = require("base.tables")

local thoughts = {}

local TAG_NAMES = tables.set({ "think", "thinking", "thought", "reasoning", "seed:think" })
local ANY_TAG = "()<(/?)([%a:]+)>()"
local ANSWER_STARTS = { "^%s*{", "^%s*```", "^%s*\n#", "^%s*$" }

---An answer about reasoning models may name the tag, within a sentence.
---@param said string
---@param from integer the tag's first byte
---@param after integer
---@return boolean
local function stands_apart(said, from, after)
  if from == 1 or said:sub(from - 1, from - 1) == "\n" then
    return true
  end
  for _, start in ipairs(ANSWER_STARTS) do
    if said:find(start, after) then
      return true
    end
  end
  return false
end

---@param said string a whole reply
---@return string answer "" if the thinking never ended
function thoughts.answer_in(said)
  local answer_at, is_thinking = 1, false
  local tags = said:gmatch(ANY_TAG) --[[@as fun(): integer, string, string, integer]]
  for from, slash, name, after in tags do
    local is_tag = TAG_NAMES[name:lower()]
    if is_tag and slash == "" and not is_thinking then
      if said:find("%S", answer_at) ~= from then
        break -- the answer has begun, and quotes a pair of tags
      end
      is_thinking = true
    elseif is_tag and slash == "/" then
      local is_quoted = said:find("^[`\"']", after)
      if is_thinking and not is_quoted or stands_apart(said, from, after) then
        answer_at, is_thinking = after, false
      end
    end
  end
  return is_thinking and "" or said:sub(answer_at)
end

return thoughts
