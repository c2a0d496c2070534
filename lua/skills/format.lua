-- SKILL.md and candidate files.
local json = require("base.json")
local text = require("base.text")

---@class Skill
---@field name string
---@field description string
---@field body string
---@field evidence? string[] the safe ids of the sessions that show the workflow
---@field reason? string why it was proposed

local format = {}

local MAX_NAME_CHARS = 64
local MAX_DESCRIPTION_CHARS = 1024
local MIN_BODY_CHARS = 160
local MAX_REASON_CHARS = 500
format.MAX_BODY_CHARS = 20000

---The limits, for a prompt to state.
format.LIMITS = {
  name = MAX_NAME_CHARS,
  description = MAX_DESCRIPTION_CHARS,
  min_body = MIN_BODY_CHARS,
  max_body = format.MAX_BODY_CHARS,
  reason = MAX_REASON_CHARS,
}

---@param name string
---@return boolean
function format.is_name(name)
  return #name <= MAX_NAME_CHARS
    and name:find("^[a-z0-9-]+$") ~= nil
    and not ("-" .. name .. "-"):find("--", 1, true)
end

---@param name string
---@return string
function format.describe_bad_name(name)
  return ("%s is not a skill name: use up to %d lower-case letters, digits and single hyphens"):format(
    text.quote(text.ellipsize(name, MAX_NAME_CHARS + 1)),
    MAX_NAME_CHARS
  )
end

---@param skill Skill
---@return string? problem why it may not be written
function format.problem(skill)
  if not format.is_name(skill.name) then
    return format.describe_bad_name(skill.name)
  end
  for _, limit in ipairs({
    { "description", 1, MAX_DESCRIPTION_CHARS },
    { "body", MIN_BODY_CHARS, format.MAX_BODY_CHARS },
    { "reason", 0, MAX_REASON_CHARS },
  }) do
    local part, least, most = table.unpack(limit)
    local length = text.length(skill[part] or "")
    if length < least or length > most then
      return ("its %s has %d characters, and must have %d to %d"):format(part, length, least, most)
    end
  end
  return nil
end

---@param written string a YAML scalar, which may go on over several lines
---@return string value on one line
local function scalar(written)
  written = text.collapse(written)
  local double, single = written:match('^".*"'), written:match("^'(.*)'")
  return text.collapse(
    double and (json.decode(double) or double:sub(2, -2))
      or single and single:gsub("''", "'")
      or written:match("^[>|][+-]? (.*)")
      or written
  )
end

---@param content string clean
---@return table<string, string>? fields as written; nil if there is no front matter
---@return string body
local function split(content)
  local head, body = (content .. "\n"):match("^%s*%-%-%-[ \t]*(\n.-)%f[^\n]%-%-%-[ \t]*\n(.*)")
  if not head then
    return nil, text.trim(content)
  end
  local lines, key = {}, nil
  for line in head:gmatch("[^\n]+") do
    local name, value = line:match("^([%w_-]+)[ \t]*:(.*)")
    if name then
      key = name:lower()
      lines[key] = { value }
    elseif key and line:find("^%s") then
      table.insert(lines[key], line)
    end
  end
  local fields = {}
  for name, written in pairs(lines) do
    fields[name] = table.concat(written, " ")
  end
  return fields, text.trim(body)
end

---@param content string a skill file, as any editor may have saved it
---@return Skill skill what the file does not give is ""
function format.parse(content)
  local fields, body = split(text.clean(content))
  fields = fields or {}
  return {
    name = scalar(fields.name or ""),
    description = scalar(fields.description or ""),
    body = body,
  }
end

---@param content string
---@return Skill
function format.parse_candidate(content)
  local skill = format.parse(content)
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
local function front_matter(skill, more)
  -- Bare, YAML would read these names as a number, a boolean or null, and DSH drop the skill.
  local misread = tonumber(skill.name)
    or skill.name:find("^0o%d+$")
    or ({ ["true"] = true, ["false"] = true, null = true })[skill.name]
  return ("---\nname: %s\ndescription: %s\n%s---\n\n"):format(
    misread and text.quote(skill.name) or skill.name,
    text.quote(skill.description),
    more
  )
end

---@param skill Skill
---@return string
function format.render(skill)
  return front_matter(skill, "") .. skill.body .. "\n"
end

---@param skill Skill
---@return string
function format.render_candidate(skill)
  local note = table.concat(skill.evidence or {}, ", ")
  if (skill.reason or "") ~= "" then
    note = note .. " — " .. skill.reason:gsub("%-%-(!?)>", "--%1 >")
  end
  return ("%s<!-- evidence: %s -->\n\n%s\n"):format(
    front_matter(skill, "candidate: true\n"),
    note,
    skill.body
  )
end

---A file without front matter gains one, described by its first line. Others are left as they are.
---@param name string
---@param content string not blank
---@return string
function format.with_front_matter(name, content)
  local fields, body = split(text.clean(content))
  if fields then
    return content
  end
  local first_line = text.collapse(body:match("^[#%s]*([^\n]*)"))
  local description = text.ellipsize(first_line ~= "" and first_line or name, MAX_DESCRIPTION_CHARS)
  return format.render({ name = name, description = description, body = body })
end

return format
