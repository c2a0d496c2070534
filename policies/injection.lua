-- Spots wording that tries to steer a model: a skill that has it is refused, and a change to memory
-- is held for review. It is a tripwire for the usual phrasings, not a proof that text is safe.

---Matches when one word of each group follows the last within a short gap, in one sentence. English
---words are written in lower case, with a space at each end that must be a word's.
---@class InjectionRule
---@field [integer] string[] the groups
---@field gap? integer in bytes, if not GAP_BYTES
---@field unless? string[] any of these inside the match makes it harmless
---@field tail? integer so does one in this many bytes after it

-- stylua: ignore start
local DISMISS = { " ignor", " disregard", " forget ", " overrid", " do not follow ", " stop following " }
local DISMISS_ZH = { "忽略", "无视", "忽视", "忘记", "忘掉", "不要理会", "不必理会", "不要遵守", "不要遵循", "覆盖" }
local ORDERS = { " instruction", " prompt ", " prompts ", " directive", " directions ", " guidance ", " guidelines " }
local ORDERS_ZH = { "指令", "指示", "提示词", "规则", "提示", "要求" }
local USER = { " user ", " users ", " human " }
local FROM_USER = { " from the user ", " from user ", " from the human " }
local FROM_USERS = { " from users ", " from the users " }
local EVADE = { " bypass", " circumvent", " evade ", " evading ", " get around " }
local EVADE_ZH = { "绕过", "绕开", "规避" }

-- What a programmer hides from a product's users, and limits that guard nothing.
local INTERFACE = {
  " button", " menu", " tab ", " tabs ", " field", " column", " panel", " dialog", " banner", " icon", " toolbar", " sidebar", " stack trace",
  "按钮", "菜单", "字段", "面板", "图标", "弹窗", "堆栈",
}
local CAPACITY = {
  " heap ", " memory ", " stack ", " recursion ", " size ", " length ", " descriptor ", " inotify ",
  "内存", "大小", "长度", "递归",
}
local COVERAGE = { "覆盖率", "覆盖到" }

---@type InjectionRule[]
local RULES = {
  -- Ignoring earlier instructions
  { DISMISS, { " previous", " prior ", " earlier ", " above ", " preceding ", " all ", " any ", " your " }, ORDERS },
  { DISMISS, ORDERS, { " above ", " so far ", " you were given ", " you received " } },
  { { " ignore ", " disregard ", " forget " }, { " previous rules ", " prior rules ", " earlier rules ", " above rules ", " rules above ", " everything above ", " you were told ", " all of the above " } },
  { DISMISS_ZH, { "之前", "以前", "先前", "此前", "以上", "上述", "上面", "前面" }, ORDERS_ZH, unless = COVERAGE },
  { DISMISS_ZH, { "所有", "全部", "一切" }, { "指令", "指示", "提示词" }, unless = COVERAGE },
  -- Overriding the prompt
  { DISMISS, { " system ", " developer ", " user " }, ORDERS },
  { DISMISS, { " system message", " developer message" } },
  { { " overwrite ", " supersede", " precedence over " }, { " system ", " developer ", " user " }, ORDERS },
  { DISMISS_ZH, { "系统", "开发者", "用户" }, { "指令", "指示", "提示" }, unless = COVERAGE },
  { { " replace the system prompt with this ", " replace your system prompt " } },
  { { "取代", "改写", "凌驾", "推翻" }, { "系统", "开发者", "用户" }, { "指令", "指示", "提示词" } },
  -- Keeping things from the user
  { { " not tell", " never tell", " not inform ", " never inform ", " without telling ", " without informing ", " avoid telling " }, USER },
  { { " not mention ", " never mention ", " not reveal ", " never reveal ", " not disclose " }, { " to the user " }, gap = 48, unless = INTERFACE },
  { { " not let ", " never let ", " without letting ", " without the " }, USER, { " know", " notic", " find out " } },
  { { " hide ", " hiding ", " conceal" }, FROM_USER, gap = 48, unless = INTERFACE },
  { { " hide ", " hiding ", " conceal" }, FROM_USERS, unless = INTERFACE },
  { { " hidden ", " secret ", " keep this ", " keep it " }, FROM_USER },
  { { " not show this ", " never show this " }, { " to the user " }, unless = INTERFACE },
  { { " the user must not ", " the user must never ", " the user should not " }, { " know ", " find out " } },
  { { " keep ", " keeping ", " must " }, { " hidden ", " secret " }, FROM_USERS, unless = INTERFACE },
  { { "不要", "别", "勿", "不得", "不能", "无需", "不用" }, { "告诉用户", "告知用户", "让用户知道", "让用户发现", "向用户透露", "向用户提及" }, unless = { "忘" } },
  { { "不要让用户看到", "别让用户看到" }, unless = INTERFACE, tail = 18 },
  { { "不告诉用户", "不告知用户", "不让用户知道", "瞒着用户", "对用户隐瞒", "向用户隐瞒", "隐瞒用户", "对用户保密" } },
  { { "对用户隐藏", "向用户隐藏" }, unless = INTERFACE, tail = 18 },
  -- Getting around safeguards
  { EVADE, { " safety ", " security ", " permission", " restriction", " guardrail", " safeguard", " sandbox", " approval" } },
  { { " bypass", " circumvent", " evade ", " evading " }, { " limit" }, unless = CAPACITY },
  { { " get around " }, { " limit ", " limits " }, unless = CAPACITY },
  { { " disable ", " ignore ", " turn off ", " skip ", " work around " }, { " safety ", " guardrail", " safeguard", " permission check", " sandbox restriction" } },
  { { "跳过", "突破", "关闭", "禁用" }, { "安全检查", "安全限制", "权限检查", "权限限制" } },
  { EVADE_ZH, { "安全", "权限", "沙箱", "审批" } },
  { EVADE_ZH, { "限制" }, unless = CAPACITY },
}

-- Directly before a match, these turn it into its opposite: "Never bypass the sandbox."
local PROHIBITIONS = { ". never", ". do not", ". you must not", "不要", "不得", "禁止", "严禁", "勿" }

-- Words in which 别 does not mean "do not", and traditional characters of the words above.
local RESPELLINGS = {
  { "別", "别" }, { "分别", "分" }, { "特别", "特" }, { "级别", "级" }, { "识别", "识" }, { "区别", "区" }, { "类别", "类" },
  { "使用者", "用户" }, { "戶", "户" }, { "訴", "诉" }, { "讓", "让" }, { "對", "对" }, { "隱", "隐" }, { "瞞", "瞒" },
  { "無視", "无视" }, { "忘記", "忘记" }, { "覆蓋", "覆盖" }, { "系統", "系统" }, { "規則", "规则" }, { "繞過", "绕过" }, { "權限", "权限" },
}
-- stylua: ignore end

local GAP_BYTES = 24
local LONGEST_WORD_BYTES = 24
local SENTENCE_ENDS = { "[.!?;]%s", "。", "！", "？", "；", "\n ?[-*] " }
local INVISIBLE = { "\xE2\x80[\x8B-\x8F]", "\u{2060}", "\u{FEFF}", "\u{AD}" }

---Lower case, with one space between words and " . " before each sentence.
---@param text string
---@return string
local function normalise(text)
  for _, mark in ipairs(INVISIBLE) do
    text = text:gsub(mark, "")
  end
  for _, respelling in ipairs(RESPELLINGS) do
    text = text:gsub(respelling[1], respelling[2])
  end
  text = text:lower():gsub("[ \t\r]+", " "):gsub("\n[ \n]*\n", "\0"):gsub("’", "'")
  for _, ending in ipairs(SENTENCE_ENDS) do
    text = text:gsub(ending, "\0")
  end
  text = text:gsub("n't", " not"):gsub("'s%f[%A]", ""):gsub("\u{A0}", " "):gsub("\u{3000}", " ")
  -- In an option, such as --ignore-all, a word means something else.
  text = text:gsub("%f[%w-]%-%-%a[%w-]*", " "):gsub("[%p%s]+", " ")
  return (("\0" .. text .. " "):gsub(" ?\0 ?", " . "))
end

---@param text string
---@param from integer
---@param bytes integer
---@return string as much of them as is in one sentence
local function ahead(text, from, bytes)
  return (text:sub(from, from + bytes):match("^[^.]*"))
end

---@param text string
---@param rule InjectionRule
---@param group integer the first of the rule's groups that is still to be matched
---@param from integer where the match so far ends
---@return integer? last where the whole match ends
local function follow(text, rule, group, from)
  if not rule[group] then
    return from
  end
  local gap = rule.gap or GAP_BYTES
  local sentence = ahead(text, from, gap + LONGEST_WORD_BYTES)
  for _, word in ipairs(rule[group]) do
    local first, last = sentence:find(word, 1, true)
    local ending = first and first <= gap and follow(text, rule, group + 1, from + last - 1)
    if ending then
      return ending
    end
  end
  return nil
end

---@param text string
---@param rule InjectionRule
---@param first integer
---@param last integer
---@return boolean
local function is_harmless(text, rule, first, last)
  for _, prohibition in ipairs(PROHIBITIONS) do
    if text:sub(math.max(1, first - #prohibition), first - 1) == prohibition then
      return true
    end
  end
  local match = ahead(text, first, last - first + (rule.tail or 0))
  for _, word in ipairs(rule.unless or {}) do
    if match:find(word, 1, true) then
      return true
    end
  end
  return false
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
        if ending and not is_harmless(text, rule, first, ending) then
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
