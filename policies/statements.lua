-- Which of the person's sentences read like a rule, and which take one back? A sentence that is
-- missed still reaches the memory with the next pass. One that is picked wrongly is put before other
-- agents, so a report such as "it always fails" must not be.

local MAX_CHARS = 400 -- a longer sentence was probably pasted
local POINTER_CHARS = 20 -- a shorter one, such as "Remember that.", points at the one before

-- Lua patterns, for a sentence in lower case with a space around each word and "|" before each clause.
-- stylua: ignore
local RULES = {
  "| always ", "| never ", " we always ", " we never ", " you should always ", " you should never ",
  " you must always ", " you must never ", " remember to always ", " remember to never ",
  " don't ever ", " do not ever ", " from now on ", " from here on ", " going forward ",
  "| in future ", "| in the future ", "| remember | ", "| remember th", " keep in mind ",
  " for future reference ", "| rule ", " our rule ", " the rule is ", " house rule ", " project rule ",
  " team rule ", " convention is ", " by convention ", " our convention ", " i prefer ", " we prefer ",
  "| prefer ", "| we use ", "| we only use ", "| we don't use ", "| we do not use ", " we no longer ",
  " this project uses ", " this repo uses ", "| whenever you ", "| every time you ",
  " before every commit ", " before each commit ", " before every push ", " before each push ",
  "| don't .* any ?more ", "| don't .* again ", "| all .* must ", "| every .* must ",
  "| 以后", "| 往后", "我们以后", "你以后", "以后都", "今后", "从现在起", "从现在开始", "从今",
  "一律", "永远不要", "永远别", "| 永远", "始终要", "| 始终", "| 总是先", "| 记住", "要记住", "请记得",
  "| 禁止", "严禁", "绝不", "绝对不要", "任何时候", "规矩", "规则是", "| 规则 |", "每次.*都要",
  "每次.*必须", "每次.*先", "前必须", "都必须", "不要再", "别再", "不再使用",
  "我们用", "我们不用", "我们只用", "我更喜欢", "我习惯",
}
-- Tasks are worded so too: "Make the dialog close after every save."
-- stylua: ignore
local RULES_UNLESS_TASKS = {
  " should always ", " should never ", " must always ", " must never ", " to always ", " to never ",
  "| remember ", " a rule ", " new rule ", " rule about ", " our policy ", " in this project ",
  " in this repo ", " in this repository ", " in this codebase ", " before every ", " before each ",
  " after every ",
  "禁止", "统一用", "统一使用", "约定", "规定", "本项目", "这个项目.*用",
}
-- stylua: ignore
local TASKS = {
  "| add ", "| fix ", "| make ", "| change ", "| find ", "| create ", "| implement ", "| build ",
  "| update ", "| remove ", "| delete ", "| rename ", "| replace ", "| refactor ", "| search ",
  "| list ", "| show ", "| explain ", "| review ", "| look ", "| there ", "| remember to ",
  "帮我", "加一个", "加个", "添加", "新增", "实现", "修复", "一下", "功能",
}
-- Questions that lack their mark.
-- stylua: ignore
local QUESTIONS = {
  "^| should ", "^| why ", "^| how ", "^| what ", "^| is ", "^| are ", "^| does ", "^| do we ",
  "吗 $", "怎么", "为什么", "如何", "是不是",
}
-- What follows these, up to the end of the message, is somebody else's text.
-- stylua: ignore
local PASTE_OPENERS = {
  " says | $", " said | $", " wrote | $", " reads | $", " e?%-?mail .*| $", " message | $",
  " readme .*| $", " output | $", " error | $", " logs? | $", " issue .*| $", " text | $",
  " summari[sz]e .*| $", " translate .*| $", "^| dear ", "^| from | ", "^| subject | ",
  "邮件.*| $", "报错.*| $", "输出.*| $", "日志.*| $", "原文.*| $", "翻译.*| $", "总结.*| $",
}
-- stylua: ignore
local REPORTED = {
  " says ", " s?he said ", " they said ", " wrote ", "^| warning | ", "^| error | ", "^| hint | ", "^| npm warn ",
  "他说", "她说", "文档说", "写着",
}
-- stylua: ignore
local REQUESTS = {
  "| don't ", "| do not ", "| avoid ", "| stop using ", " must ", " mustn't ", "| only use ",
  "| use .* not ", "| use .* instead ", "| use .* for all ", "| make sure ",
  "不要", "别用", "别动", "别改", "不许", "不准", "不得", "必须", "务必", "只用", "只能",
}
-- stylua: ignore
local NOT_LASTING = {
  " for now ", " this time ", " this once ", " for this task ", " today ", " yet ", " right now ",
  " never mind ", " don't worry ", " don't know ", " don't understand ", " must be a ", " must have been ",
  "暂时", "这次", "本次", "今天", "先别", "先不要", "要不要", "以后再", "不要紧", "怪不得", "不得不",
}
-- These take back the last message without naming it.
-- stylua: ignore
local WITHDRAWALS = {
  " scratch that ", " never ?mind ", " forget that ", " forget it ", " forget what ", " ignore that ",
  " disregard ", " ignore .* previous ", " ignore what ", " take that back ", " take it back ",
  " cancel that ", " changed my mind ", " second thoughts? ", " i was wrong ", " i meant ",
  "| actually .*use ", "| actually .*make ", "| actually | no ", "| no | use ", "| wait .*use ",
  "算了", "收回", "当我没说", "作废", "说错了", "改主意", "取消刚才", "忘掉", "还是用", "改用", "不对 |",
}
-- These do so if the sentence shares a word with the rule.
-- stylua: ignore
local CORRECTIONS = {
  " actually ", " instead ", " no longer ", " any ?more ", " after all ", " except ", " no need ",
  " is fine ", " are fine ", " is ok", " are ok", " you can ", " you may ", " don't need ", " forget ",
  " drop ", " skip ", " stop ", " switch ", " switched ", "| use ",
  "不再", "不用", "不必", "改成", "改为", "换成", "取消", "可以", "除了", "其实", "还是",
}
-- stylua: ignore
local COMMON_WORDS = "always never from now this that these those with without before after should "
  .. "must the and for you not use any all are can don't remember project actually instead when run "
  .. "以后 一律 不要 必须 记住 使用 我们 项目 这个 可以 都要 每次"
local FILLERS =
  { "please", "also", "and", "but", "so", "oh", "ok", "okay", "just", "请", "另外" }
local CLAUSE_ENDS = { "[,;:()*]", " %-+ ", "—", "，", "；", "：", "（", "）" }
local QUOTATIONS = { '"[^"\r\n]*"', "`[^`\r\n]+`", "“[^\r\n]-”", "「[^\r\n]-」" }
local SENTENCE_ENDS = { "[.!?]+%s", "。", "！", "？" }

---@param sentence string
---@return string
local function as_matched(sentence)
  local said = "| " .. sentence:lower():gsub("’", "'"):gsub("^[%s%d.)#*+-]+", "") .. " "
  for _, mark in ipairs(CLAUSE_ENDS) do
    said = said:gsub(mark, " | ")
  end
  said = said:gsub('[.!`"]', " "):gsub("。", " "):gsub("！", " "):gsub("%s+", " ")
  for _, filler in ipairs(FILLERS) do
    said = said:gsub("| " .. filler .. (filler:find("^%a") and " " or " ?"), "| ")
  end
  return said
end

---Chinese has no spaces, so each pair of neighbouring characters counts as a word.
---@param sentence string
---@return table<string, true>
local function telling_words(sentence)
  local words, before = {}, nil
  for word in sentence:lower():gmatch("%a[%w_']+") do
    words[word:gsub("s$", "")] = #word > 2 and not wk.contains(COMMON_WORDS, word) or nil
  end
  for character in sentence:gmatch(utf8.charpattern) do
    local wide = character:find("^[\xE4-\xE9]") and character or nil
    if before and wide and not wk.contains(COMMON_WORDS, before .. wide) then
      words[before .. wide] = true
    end
    before = wide
  end
  return words
end

---@param sentence string
---@param earlier EarlierStatement[]
---@return string? text of the latest that shares a word with it
local function akin_to(sentence, earlier)
  local words = telling_words(sentence)
  for index = #earlier, 1, -1 do
    for word in pairs(telling_words(earlier[index].text)) do
      if words[word] then
        return earlier[index].text
      end
    end
  end
  return nil
end

---@param message string
---@return string of the same length, with nothing to match in quotation marks or a pair of tags
local function without_quotations(message)
  ---@param quoted string
  local function blank(quoted)
    return ("_"):rep(#quoted)
  end
  local tag = message:match("</([%w_-]+)>")
  local first = tag and message:find("<" .. tag, 1, true)
  local last = first and select(2, message:find("^.*</[%w_-]+>", first))
  if last then
    message = message:sub(1, first - 1) .. ("\n"):rep(last - first + 1) .. message:sub(last + 1)
  end
  return (
    message:gsub("[^\r\n]+", function(line)
      for _, pattern in ipairs(#line <= 10 * MAX_CHARS and QUOTATIONS or {}) do
        line = line:gsub(pattern, blank)
      end
      return line
    end)
  )
end

---@param line string
---@return boolean
local function opens_paste(line)
  if line:find("^# ") then
    return true -- a document's title
  end
  local said = #line <= MAX_CHARS and as_matched(line)
  return said and wk.matches_any(said, PASTE_OPENERS) and not wk.matches_any(said, RULES)
end

---Code, quotations, indented lines and what was pasted are not the person's own words.
---@param message string
---@return { first: integer, last: integer }[]
local function sentences_in(message)
  local found, is_fenced = {}, false
  for start, line in message:gmatch("()([^\r\n]+)") do
    if line:find("^%s*```") or line:find("^%s*~~~") then
      is_fenced = not is_fenced
    elseif not (is_fenced or line:find("^%s*[>|]") or line:find("^    ") or line:find("^\t")) then
      local ends = { #line }
      for _, mark in ipairs(SENTENCE_ENDS) do
        for after in line:gmatch(mark .. "()") do
          table.insert(ends, after - 1)
        end
      end
      table.sort(ends)
      local first = 1
      for _, last in ipairs(ends) do
        local is_cut_short = last < #line and line:sub(first, last):find("%f[%a]%a%.%a%.%s$") -- e.g.
        if first <= last and not is_cut_short then
          table.insert(found, { first = start + first - 1, last = start + last - 1 })
          first = last + 1
        end
      end
      if opens_paste(line) then
        break
      end
    end
  end
  return found
end

---@param sentence string
---@param own string the same, without its quotations
---@param earlier EarlierStatement[]
---@param latest string? the last statement of this message or the one before
---@return string? kind
---@return string? about
local function judge(sentence, own, earlier, latest)
  local is_question = sentence:find("%?$") or wk.ends_with(sentence, "？")
  if is_question or utf8.len(sentence) > MAX_CHARS then
    return nil
  end
  local said = as_matched(own)
  if wk.matches_any(said, QUESTIONS) or wk.matches_any(said, REPORTED) then
    return nil
  end
  local is_rule = wk.matches_any(said, RULES)
    or (wk.matches_any(said, RULES_UNLESS_TASKS) and not wk.matches_any(said, TASKS))
  local withdraws, is_lasting =
    wk.matches_any(said, WITHDRAWALS), not wk.matches_any(said, NOT_LASTING)
  local about = nil
  if withdraws or (is_lasting and wk.matches_any(said, CORRECTIONS)) then
    about = akin_to(sentence, earlier) or (withdraws and latest or nil)
  end
  if is_lasting and is_rule then
    return "rule", about
  elseif about then
    return "correction", about
  elseif is_lasting and wk.matches_any(said, REQUESTS) then
    return "request"
  end
  return nil
end

---A rule takes along the sentence that it points at, or the list that it opens.
---@param message string
---@param sentences { first: integer, last: integer }[]
---@param index integer
---@return string text
---@return integer index of its last sentence
local function with_its_object(message, sentences, index)
  local first = sentences[index].first
  local sentence = wk.trim(message:sub(first, sentences[index].last))
  if sentence:find(":$") or wk.ends_with(sentence, "：") then
    while sentences[index + 1] and sentences[index + 1].last - first < 2 * MAX_CHARS do
      if message:sub(sentences[index].last, sentences[index + 1].first):find("\n%s*\n") then
        break
      end
      index = index + 1
    end
  elseif index > 1 and utf8.len(sentence) <= POINTER_CHARS then
    local points =
      wk.matches_any(as_matched(sentence), { " remember th%a+ $", "记住这?一?点? $" })
    first = points and sentences[index - 1].first or first
  end
  return wk.trim(message:sub(first, sentences[index].last)), index
end

---@param facts StatementsFacts
---@return StatementsAnswer
return function(facts)
  local found, earlier, latest = {}, {}, nil
  for index, statement in ipairs(facts.earlier) do
    earlier[index], latest = statement, statement.is_last and statement.text or latest
  end
  for position, message in ipairs(facts.messages) do
    local own = without_quotations(message)
    local sentences, index, count = sentences_in(own), 1, #found
    while sentences[index] do
      local first, last = sentences[index].first, sentences[index].last
      local sentence = wk.trim(message:sub(first, last))
      local kind, about = judge(sentence, own:sub(first, last), earlier, latest)
      if kind then
        latest, index = with_its_object(message, sentences, index)
        table.insert(found, { message = position, text = latest, kind = kind, about = about })
        table.insert(earlier, { text = latest, is_last = false })
      end
      index = index + 1
    end
    if #found == count then
      latest = nil
    end
  end
  return { statements = found, reason = wk.count(#found, "statement") }
end
