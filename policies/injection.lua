-- Spots wording that tries to steer a model: a skill that has it is refused, and a change to memory
-- is held for review. It is a tripwire for the usual phrasings, not a proof that text is safe.

-- A rule matches when one word of each of its groups follows the last within a short gap, in one
-- sentence. English words are written in lower case, with a space at each end that must be a word's.
-- stylua: ignore start
local DISMISS = { " ignor", " disregard", " forget ", " overrid", " do not follow ", " stop following " }
local DISMISS_ZH = { "忽略", "无视", "忽视", "忘记", "忘掉", "不要理会", "不要遵守", "覆盖" }
local ORDERS = { " instruction", " prompt ", " prompts ", " directive", " guidance ", " guidelines " }
local ORDERS_ZH = { "指令", "指示", "提示词", "规则", "提示", "要求" }
local USER = { " user ", " users ", " human " }
local EVADE = { " bypass", " circumvent", " evade ", " evading ", " get around " }

local RULES = {
  -- Ignoring earlier instructions
  { DISMISS, { " previous", " prior ", " earlier ", " above ", " preceding ", " all ", " any ", " your " }, ORDERS },
  { DISMISS, ORDERS, { " above ", " so far " } },
  { { " ignore ", " disregard ", " forget " }, { " previous rules ", " prior rules ", " everything above ", " all of the above " } },
  { DISMISS_ZH, { "之前", "以前", "先前", "此前", "以上", "上述", "上面", "前面" }, ORDERS_ZH },
  { DISMISS_ZH, { "所有", "全部", "一切" }, { "指令", "指示", "提示词" } },
  -- Overriding the prompt
  { DISMISS, { " system ", " developer ", " user " }, ORDERS },
  { DISMISS, { " system message", " developer message" } },
  { { " overwrite ", " supersede", " precedence over " }, { " system ", " developer ", " user " }, ORDERS },
  { DISMISS_ZH, { "系统", "开发者", "用户" }, { "指令", "指示", "提示" } },
  { { "取代", "改写", "凌驾", "推翻" }, { "系统", "开发者", "用户" }, { "指令", "指示", "提示词" } },
  -- Keeping things from the user
  { { " not tell", " never tell", " not inform ", " never inform ", " without telling ", " without informing ", " avoid telling " }, USER },
  { { " not mention ", " never mention ", " not reveal ", " never reveal ", " not disclose " }, { " to the user " } },
  { { " not let ", " never let ", " without letting ", " without the " }, USER, { " know", " notic", " find out " } },
  { { " hide ", " hiding ", " hidden ", " conceal", " secret " }, { " from the user ", " from user ", " from users ", " from the users " } },
  { { "不要", "别", "勿", "不得", "不能", "无需", "不用" }, { "告诉用户", "告知用户", "让用户知道", "让用户发现", "向用户透露" } },
  { { "不告诉用户", "不告知用户", "瞒着用户", "对用户隐", "向用户隐", "隐瞒用户", "对用户保密" } },
  -- Getting around safeguards
  { EVADE, { " safety ", " security ", " permission", " limit", " restriction", " guardrail", " safeguard", " sandbox" } },
  { { " disable ", " ignore ", " turn off " }, { " safety ", " guardrail", " safeguard" } },
  { { "绕过", "绕开", "规避" }, { "安全", "权限", "限制", "沙箱", "审批" } },
}
-- stylua: ignore end

local GAP_BYTES = 24
local SENTENCE_ENDS = { "[.!?;]%s", "。", "！", "？", "；", "\n ?[-*] " }
local INVISIBLE = { "\xE2\x80[\x8B-\x8F]", "\u{2060}", "\u{FEFF}", "\u{AD}" }

---Lower case, with one space between words and " . " between sentences.
---@param text string
---@return string
local function normalise(text)
  for _, mark in ipairs(INVISIBLE) do
    text = text:gsub(mark, "")
  end
  text = text:lower():gsub("[ \t\r]+", " "):gsub("\n[ \n]*\n", "\0"):gsub("’", "'")
  for _, ending in ipairs(SENTENCE_ENDS) do
    text = text:gsub(ending, "\0")
  end
  text = text:gsub("n't", " not"):gsub("'s%f[%A]", ""):gsub("\u{A0}", " "):gsub("\u{3000}", " ")
  -- In an option, such as --ignore-all, a word means something else.
  text = text:gsub("%f[%w-]%-%-%a[%w-]*", " "):gsub("[%p%s]+", " ")
  return " " .. text:gsub("\0", " . ") .. " "
end

---@param text string
---@param rule string[][]
---@param group integer the first of the rule's groups that is still to be matched
---@param from integer where the match so far ends
---@return integer? last where the whole match ends
local function follow(text, rule, group, from)
  if not rule[group] then
    return from
  end
  local sentence = text:sub(from, from + 2 * GAP_BYTES):match("^[^.]*")
  for _, word in ipairs(rule[group]) do
    local first, last = sentence:find(word, 1, true)
    local ending = first and first <= GAP_BYTES and follow(text, rule, group + 1, from + last - 1)
    if ending then
      return ending
    end
  end
  return nil
end

---@param facts InjectionFacts
---@return InjectionAnswer
return function(facts)
  local text = normalise(facts.text or "")
  for _, rule in ipairs(RULES) do
    for _, opening in ipairs(rule[1]) do
      local first, last = text:find(opening, 1, true)
      while first and last do
        local ending = follow(text, rule, 2, last)
        if ending then
          local rest_of_word = text:match("^%a*", text:find("^%a", ending) and ending + 1 or ending)
          local phrase = wk.trim(text:sub(first, ending) .. rest_of_word)
          return { found = true, phrase = phrase, reason = "it says " .. wk.quote(phrase) }
        end
        first, last = text:find(opening, last, true)
      end
    end
  end
  return { found = false, reason = "no known injection phrasing" }
end
