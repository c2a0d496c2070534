-- Describes to an agent the skills that its host does not. It blocks, so it runs in a job.
local format = require("skills.format")
local framing = require("model.framing")
local fs = require("base.fs")
local library = require("skills.library")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

local listing = {}

local TAG = "project-skills"
local TAGS = tables.set({ TAG, "project-memory", "project-context", "system-reminder" })

---@param project Project
---@param skill StoredSkill
---@return string
local function line_of(project, skill)
  local description = redact.text(project, skill.description)
  description = text.ellipsize(description, format.MAX_DESCRIPTION_CHARS)
  local line = ("- %s: %s (%s)"):format(skill.name, description, text.quote(skill.path))
  return framing.escape_tags(line, TAGS)
end

---@param inherited string what hooks have told a session
---@return table<string, string> lines by the name of their skill
local function lines_in(inherited)
  local lines = {}
  for _, line in ipairs(text.lines(table.concat(framing.contents(TAG, inherited), "\n"))) do
    lines[line:match("^%- ([^:]*):") or ""] = line
  end
  return lines
end

---@param project Project
---@param told table<string, string>? the lines that the session has had, by name
---@param inherited string what hooks have told a session that has no such record
---@param order { folder: string?, max_chars: integer } the host describes the skills in that folder
---@return { text: string, told: table<string, string>, is_complete: boolean }
function listing.next(project, told, inherited, order)
  told = told or lines_in(inherited)
  local words, skills, parts = tuning.briefing_part(project), library.usable(project), {}
  local present = tables.by_key(skills, "name")
  local gone = tables.filter(tables.sorted_keys(told), function(name)
    return not present[name]
  end)
  local news = gone[1] and tuning.fill(words.skills_gone, { names = table.concat(gone, ", ") })
  local is_complete = not news or text.length(news) <= order.max_chars
  if news and is_complete then
    table.insert(parts, news)
    for _, name in ipairs(gone) do
      told[name] = nil
    end
  end

  local frame = ("%s\n\n%s\n\n%s"):format(
    parts[1] or "",
    words.skills,
    framing.enclose(TAG, "", TAGS)
  )
  local room, lines = order.max_chars - text.length(frame), {}
  local allowed = tuning.skills(project).listed_chars
  for _, skill in ipairs(skills) do
    -- The host knows a skill by its folder's name, whatever its front matter says.
    local name = skill.path:match("([^/]+)/SKILL%.md$") or skill.name
    local own = order.folder and ("%s/%s/%s/SKILL.md"):format(project.root, order.folder, name)
    local is_needed = present[skill.name] == skill and not (skill.by_hand or own and fs.kind(own))
    local line = is_needed and line_of(project, skill) or ""
    allowed = allowed - text.length(line)
    if is_needed and allowed >= 0 and told[skill.name] ~= line then
      if text.length(line) < room then
        told[skill.name], room = line, room - text.length(line) - 1
        table.insert(lines, line)
      else
        is_complete = false
      end
    end
  end
  if lines[1] then
    tables.extend(parts, { words.skills, framing.enclose(TAG, table.concat(lines, "\n"), TAGS) })
  end
  return { text = table.concat(parts, "\n\n"), told = told, is_complete = is_complete }
end

return listing
