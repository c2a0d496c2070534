-- A correction of a skill: how it differs from the skill, and the file that it makes of it.
local digest = require("core.digest")
local failure = require("base.failure")
local format = require("skills.format")
local front_matter = require("skills.front_matter")
local git = require("core.git")
local tables = require("base.tables")
local text = require("base.text")

local revision = {}

local CONTEXT_LINES = 2

---@param skill Skill
---@return string all that a revision can change
local function text_of(skill)
  return ("description: %s\n\n%s\n"):format(skill.description, skill.body)
end

---Line ends and the other keys of the front matter make no difference.
---@param skill Skill
---@return string
function revision.digest(skill)
  return digest.sha256(text_of(skill))
end

---@param old Skill
---@param new Skill
---@return string hunks in the unified format
function revision.diff(old, new)
  return failure.check(git.diff(text_of(old), text_of(new), CONTEXT_LINES)).text
end

---@param old Skill
---@param new Skill
---@return string[] words each one that it gains, after a +, and each that it loses, after a -
function revision.change(old, new)
  local balance = {}
  for step, skill in pairs({ [-1] = old, [1] = new }) do
    for word in text_of(skill):lower():gmatch("[%w\x80-\xFF]+") do
      balance[word] = (balance[word] or 0) + step
    end
  end
  return tables.filter_map(tables.sorted_keys(balance), function(word)
    if balance[word] == 0 then
      return nil
    end
    return (balance[word] > 0 and "+" or "-") .. word
  end)
end

---@param head string front matter
---@param description string
---@return string head with every other line as it was
local function with_description(head, description)
  local line = "\ndescription: " .. text.quote(description)
  local start = head:lower():find("\n[\"']?description[\"']?[ \t]*:")
  if not start then
    return head:gsub("\n$", "") .. line .. "\n"
  end
  local next_key = head:find("\n%S", start + 1) or #head
  return head:sub(1, start - 1) .. line .. head:sub(next_key)
end

---@param content string the skill's file
---@param revised Skill
---@return string content with its other front matter, line ends and byte-order mark
function revision.apply(content, revised)
  local head = front_matter.split(content).head
  local written = format.render(revised)
  if head then
    if format.parse(content).description ~= revised.description then
      head = with_description(head, revised.description)
    end
    written = ("---\n%s---\n\n%s\n"):format(head:gsub("^\n+", ""), revised.body)
  end
  if format.parse(written).description ~= revised.description then
    failure.raise("the description in its front matter cannot be replaced; change it by hand")
  end
  if content:find("\r\n", 1, true) then
    written = written:gsub("\n", "\r\n")
  end
  return content:sub(1, #content - #text.without_mark(content)) .. written
end

return revision
