-- SKILL.md and candidate files.
local filepath = require("base.filepath")
local front_matter = require("skills.front_matter")
local plain_text = require("place.plain_text")
local tables = require("base.tables")
local text = require("base.text")

---@class Skill
---@field name string
---@field description string
---@field body string
---@field evidence? string[] the safe ids of the sessions that show the workflow
---@field reason? string why it was proposed
---@field revises? string of a revision, the `revision.digest` of the skill that it corrects

---@class ParsedSkill: Skill
---@field unreadable? string why its name and description cannot be told
---@field ignored? string why DSH would not load the file, though it can be read
---@field by_hand? boolean only a person may call it up

local format = {}

-- Hosts load no skill that exceeds these.
format.MAX_NAME_CHARS = 64
format.MAX_DESCRIPTION_CHARS = 1024

local NULLS = tables.set({ "~", "null", "Null", "NULL" })
local BOOLEANS = tables.set({ "true", "True", "TRUE", "false", "False", "FALSE" })

---@param name string
---@return boolean
local function is_kebab_case(name)
  return name:find("^[a-z0-9-]+$") ~= nil and not ("-" .. name .. "-"):find("--", 1, true)
end

---@param name string
---@return boolean
function format.is_name(name)
  return #name <= format.MAX_NAME_CHARS and is_kebab_case(name) and filepath.is_name(name)
end

---@param name string
---@return string
function format.describe_bad_name(name)
  if is_kebab_case(name) and not filepath.is_name(name) then
    return text.quote(name) .. " is not a skill name: Windows keeps it for a device"
  end
  return ("%s is not a skill name: use up to %d lower-case letters, digits and single hyphens"):format(
    text.quote(text.ellipsize(name, format.MAX_NAME_CHARS + 1)),
    format.MAX_NAME_CHARS
  )
end

---@param skill Skill
---@param limits LearningLimits
---@return string? problem why it may not be written
function format.problem(skill, limits)
  if not format.is_name(skill.name) then
    return format.describe_bad_name(skill.name)
  end
  for _, limit in ipairs({
    { "description", 1, format.MAX_DESCRIPTION_CHARS },
    { "body", limits.least_body_chars, limits.body_chars },
    { "reason", 0, limits.reason_chars },
  }) do
    local part, least, most = table.unpack(limit)
    local length = text.length(skill[part] or "")
    if length < least or length > most then
      return ("its %s has %d characters, and must have %d to %d"):format(part, length, least, most)
    end
  end
  return nil
end

---Whether YAML reads a bare value as a number, a boolean or null.
---@param written string
---@return boolean
local function is_not_text(written)
  return NULLS[written]
    or BOOLEANS[written]
    or written:find("^0o[0-7]+$") ~= nil
    or tonumber(written) ~= nil
end

---@param content string
---@return string? problem with its remedy
function format.encoding_problem(content)
  local problem = plain_text.encoding_problem(content)
  return problem and ("it %s; save it as UTF-8"):format(problem)
end

---@param fields table<string, YamlNode>
---@param key string in lower case
---@return YamlNode? node
---@return string? slip
local function find_field(fields, key)
  if fields[key] then
    return fields[key]
  end
  for _, written in ipairs(tables.sorted_keys(fields)) do
    if written:lower() == key then
      return fields[written], ("its key %s is not in lower case"):format(written)
    end
  end
  return nil
end

---@param skill ParsedSkill
---@param fields table<string, YamlNode>
---@param key "name"|"description"
local function take_field(skill, fields, key)
  local node, slip = find_field(fields, key)
  if node and not node.text then
    skill.unreadable = ("its %s is a YAML %s; put it in double quotes"):format(key, node.kind)
  elseif not node or text.is_blank(node.text) or node.plain and NULLS[node.text] then
    slip = ("it has no %s"):format(key)
  else
    skill[key] = text.collapse(node.text)
    if node.plain and is_not_text(node.text) then
      slip = ("its %s is not text to YAML; put it in double quotes"):format(key)
    elseif key == "name" and not is_kebab_case(node.text) then
      slip = "its name is not lower-case letters, digits and single hyphens"
    end
  end
  skill.ignored = skill.ignored or slip
end

---@param content string a skill file, as any editor may have saved it
---@return ParsedSkill skill what the file does not give is ""
function format.parse(content)
  ---@type ParsedSkill
  local skill = { name = "", description = "", body = "" }
  skill.unreadable = format.encoding_problem(content)
  if skill.unreadable then
    return skill
  end
  local split = front_matter.split(content)
  skill.body, skill.ignored = split.body, split.slip
  if split.unclosed then
    skill.unreadable = "its front matter has no closing ---"
  elseif split.head then
    local head, problem = front_matter.read(split.head)
    skill.unreadable = problem
    if head then
      skill.ignored = skill.ignored or head.slip
      take_field(skill, head.fields, "name")
      take_field(skill, head.fields, "description")
      local switch = head.fields["disable-model-invocation"]
      skill.by_hand = switch and (switch.text or ""):lower() == "true"
      skill.revises = (head.fields.revises or {}).text
    end
  end
  return skill
end

---@param content string
---@return ParsedSkill
function format.parse_candidate(content)
  local skill = format.parse(content)
  skill.ignored = nil -- approval writes the front matter anew
  local note, body = skill.body:match("^<!%-%- evidence:(.-)%-%->(.*)")
  local ids, reason = (note or ""):match("^(.-)—(.*)")
  skill.body, skill.reason, skill.evidence =
    text.trim(body or skill.body), text.collapse(reason or ""), {}
  for id in (ids or note or ""):gmatch("[^%s,]+") do
    table.insert(skill.evidence, id)
  end
  return skill
end

---@param skill Skill
---@param more string further lines of front matter
---@return string
local function head_of(skill, more)
  return ("---\nname: %s\ndescription: %s\n%s---\n\n"):format(
    is_not_text(skill.name) and text.quote(skill.name) or skill.name,
    text.quote(skill.description),
    more
  )
end

---@param skill Skill
---@return string
function format.render(skill)
  return head_of(skill, "") .. skill.body .. "\n"
end

---@param skill Skill
---@return string
function format.render_candidate(skill)
  local note = table.concat(skill.evidence or {}, ", ")
  if (skill.reason or "") ~= "" then
    note = note .. " — " .. skill.reason:gsub("%-%-(!?)>", "--%1 >")
  end
  local revises = skill.revises and ("revises: %s\n"):format(text.quote(skill.revises)) or ""
  return ("%s<!-- evidence: %s -->\n\n%s\n"):format(
    head_of(skill, "candidate: true\n" .. revises),
    note,
    skill.body
  )
end

---A file without front matter gains one, described by its first line. Others are left as they are.
---@param name string
---@param content string UTF-8, and not blank
---@return string
function format.with_front_matter(name, content)
  local split = front_matter.split(content)
  if split.head then
    return content
  end
  local body = split.body
  local first_line = text.collapse(body:match("^[#%s]*([^\n]*)"))
  local description =
    text.ellipsize(first_line ~= "" and first_line or name, format.MAX_DESCRIPTION_CHARS)
  return format.render({ name = name, description = description, body = body })
end

return format
