-- Which of the person's sentences read like a rule, and which take one back? A sentence that is
-- missed still reaches the memory with the next pass. One that is picked wrongly is put before other
-- agents, so a report such as "it always fails" must not be.

local MAX_CHARS = 400 -- a longer sentence was probably pasted
local POINTER_CHARS = 20 -- a shorter one, such as "Remember that.", points at the one before

-- Lua patterns, for a sentence in lower case with a space around each word and "|" before each clause.
-- stylua: ignore
local RULES = {
  "| always ", "| never ", " we always ", " we never ", " should always ", " should never ",
  " must always ", " must never ", " to always ", " to never ", " don't ever ", " do not ever ",
  " from now on ", " from here on ", " going forward ", " in future ", " in the future ",
  "| remember ", " keep in mind ", " for future reference ", "| rule ", " a rule ", " new rule ",
  " our rule ", " the rule is ", " house rule ", " project rule ", " team rule ", " rule about ",
  " convention is ", " by convention ", " our convention ", " our policy ", " i prefer ", " we prefer ",
  "| prefer ", "| we use ", "| we only use ", "| we don't use ", "| we do not use ", " we no longer ",
  " in this project ", " in this repo ", " in this repository ", " in this codebase ",
  " this project uses ", " this repo uses ", "| whenever you ", "| every time you ",
  " before every ", " before each ", " after every ", "| don't .* any ?more ", "| don't .* again ",
  "| all .* must ", "| every .* must ",
  "| 以后", "| 往后", "我们以后", "你以后", "以后都", "今后", "从现在起", "从现在开始", "从今",
  "一律", "永远", "始终要", "| 始终", "| 总是先", "记住", "请记得", "禁止", "严禁", "绝不", "绝对不要",
  "任何时候", "统一用", "统一使用", "约定", "规定", "规矩", "规则是", "| 规则 |", "每次.*都要",
  "每次.*必须", "每次.*先", "前必须", "都必须", "不要再", "别再", "不再使用", "本项目", "这个项目.*用",
  "我们用", "我们不用", "我们只用", "我更喜欢", "我习惯",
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

---@param said string
---@param patterns string[]
---@return boolean
local function matches(said, patterns)
  for _, pattern in ipairs(patterns) do
    if said:find(pattern) then
      return true
    end
  end
  return false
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

---Code, quotations and indented lines are not the person's own words.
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
    end
  end
  return found
end

---@param sentence string
---@param earlier EarlierStatement[]
---@param latest string? the last statement of this message or the one before
---@return string? kind
---@return string? about
local function judge(sentence, earlier, latest)
  local is_question = sentence:find("%?$") or wk.ends_with(sentence, "？")
  if is_question or utf8.len(sentence) > MAX_CHARS then
    return nil
  end
  local said = as_matched(sentence)
  local withdraws, is_lasting = matches(said, WITHDRAWALS), not matches(said, NOT_LASTING)
  local about = nil
  if withdraws or (is_lasting and matches(said, CORRECTIONS)) then
    about = akin_to(sentence, earlier) or (withdraws and latest or nil)
  end
  if is_lasting and matches(said, RULES) then
    return "rule", about
  elseif about then
    return "correction", about
  elseif is_lasting and matches(said, REQUESTS) then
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
    local points = matches(as_matched(sentence), { " remember th%a+ $", "记住这?一?点? $" })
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
    local sentences, index, count = sentences_in(message), 1, #found
    while sentences[index] do
      local sentence = wk.trim(message:sub(sentences[index].first, sentences[index].last))
      local kind, about = judge(sentence, earlier, latest)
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
