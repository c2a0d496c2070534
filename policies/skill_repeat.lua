-- Is a proposal one that a person has rejected or retired, come back in other words?
-- A likeness of 0 is nothing in common, and 1 is the same words.

local SAME_BODY = 0.8
local SAME_OVERALL = 0.6
local SAME_COMMANDS = 0.8
local SAME_CHANGE = 0.7

-- Words that give a skill a new name and no new subject.
local FILLER = " a an the to of for and how new my our again alt updated improved revised "
  .. "skill workflow procedure process steps guide "

---@param word string
---@return string stem the same for release, releases, released and releasing
local function stem_of(word)
  local stem = word:gsub("s$", ""):gsub("ing$", ""):gsub("ed?$", ""):gsub("(%a)%1$", "%1")
  return stem
end

---@param name string
---@return string subject the same for release-app, app-releasing and release-the-app-v2
local function subject_of(name)
  local stems = {}
  for word in name:gsub("%-?v?%d+$", ""):gmatch("[^-]+") do
    if not wk.contains(FILLER, " " .. word .. " ") then
      table.insert(stems, stem_of(word))
    end
  end
  table.sort(stems)
  return #stems > 0 and table.concat(stems, " ") or name
end

---@param name string
---@param other string
---@return boolean
local function is_same_name(name, other)
  return subject_of(name) == subject_of(other) or name:gsub("%-", "") == other:gsub("%-", "")
end

---@param facts SkillRepeatFacts
---@return SkillRepeatAnswer
return function(facts)
  local alike = facts.likeness
  if not alike then
    local change = facts.change or 0
    local reason = ("%d%% of the changed words are the same"):format(math.floor(100 * change))
    return { repeats = change >= SAME_CHANGE, reason = reason }
  elseif is_same_name(facts.name, facts.other) then
    return { repeats = true, reason = "the name is hardly changed" }
  elseif alike.body >= SAME_BODY or (facts.commands or 0) >= SAME_COMMANDS then
    return { repeats = true, reason = "it has the same steps" }
  elseif (alike.name + alike.description + alike.body) / 3 >= SAME_OVERALL then
    return { repeats = true, reason = "it is nearly the same" }
  end
  return { repeats = false, reason = "it has another name and other steps" }
end
