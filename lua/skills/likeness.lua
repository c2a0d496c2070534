-- Measures how alike skills are, by the words they share. What is too alike is for policy to say.
local tables = require("base.tables")
local text = require("base.text")

local likeness = {}

local PARTS = { "name", "description", "body" }
-- These define the measure that the thresholds in every skill_review.lua were chosen for.
local STEM_BYTES = 5 -- so that release, released and releasing are one word
local SHORTEST_WORD_BYTES = 3
local FEWEST_COMMANDS = 2

---Scripts without spaces, such as Chinese, give each pair of neighbouring characters as a word.
---@param source string
---@return table<string, true>
local function words_of(source)
  local words = {}
  for word in source:lower():gmatch("%w+") do
    if #word >= SHORTEST_WORD_BYTES or word:find("%d") then
      words[word:gsub("s$", ""):sub(1, STEM_BYTES)] = true
    end
  end
  for run in source:gmatch("[\x80-\xFF]+") do
    local previous
    for char in run:gmatch(utf8.charpattern) do
      if previous then
        words[previous .. char] = true
      end
      previous = char
    end
  end
  return words
end

---The Dice coefficient.
---@param ours table<string, true>
---@param theirs table<string, true>
---@return number
local function share_in_common(ours, theirs)
  local common, total = 0, 0
  for word in pairs(ours) do
    common, total = common + (theirs[word] and 1 or 0), total + 1
  end
  for _ in pairs(theirs) do
    total = total + 1
  end
  return total > 0 and 2 * common / total or 0
end

---@param ours string[]
---@param theirs string[]
---@return number
function likeness.of_lists(ours, theirs)
  return share_in_common(tables.set(ours), tables.set(theirs))
end

---@param body string Markdown
---@return string[] its code spans, and the lines of its code blocks
local function code_in(body)
  local code, is_in_block = {}, false
  for _, line in ipairs(text.lines(body)) do
    if line:find("^%s*```") then
      is_in_block = not is_in_block
    elseif is_in_block and not text.is_blank(line) then
      table.insert(code, text.collapse(line))
    else
      for span in line:gmatch("`([^`]+)`") do
        table.insert(code, text.collapse(span))
      end
    end
  end
  return code
end

---@param skill Skill
---@param other Skill
---@return number? share nil if either has too few to show a workflow
function likeness.of_commands(skill, other)
  local ours, theirs = code_in(skill.body), code_in(other.body)
  if math.min(#ours, #theirs) < FEWEST_COMMANDS then
    return nil
  end
  return likeness.of_lists(ours, theirs)
end

---@param skill Skill
---@return fun(other: Skill): Likeness
function likeness.to(skill)
  local words = {}
  for _, part in ipairs(PARTS) do
    words[part] = words_of(skill[part])
  end
  return function(other)
    local alike = {}
    for _, part in ipairs(PARTS) do
      alike[part] = share_in_common(words[part], words_of(other[part]))
    end
    return alike
  end
end

---@param skill Skill
---@param others StoredSkill[]
---@return SimilarSkill[] the closest first
function likeness.rank(skill, others)
  local measure, rank = likeness.to(skill), {}
  local found = tables.filter_map(others, function(other)
    local entry = { name = other.name, candidate = other.candidate, likeness = measure(other) }
    local alike = entry.likeness
    rank[entry] = math.max(alike.body, (alike.name + alike.description + alike.body) / #PARTS)
    return entry
  end)
  table.sort(found, function(a, b)
    return rank[a] > rank[b] or rank[a] == rank[b] and a.name < b.name
  end)
  return found
end

return likeness
