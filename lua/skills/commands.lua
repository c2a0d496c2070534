-- What `watchkeep skills` and /autolearn have in common. Each gives a text and the data behind it.
local failure = require("base.failure")
local library = require("skills.library")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local writer = require("skills.writer")

local commands = {}

---@param skill StoredSkill
---@return table
local function summary(skill)
  return {
    name = skill.name,
    description = skill.description,
    path = skill.path,
    evidence = skill.evidence,
    reason = skill.reason,
    unreadable = skill.unreadable,
    ignored = skill.ignored,
  }
end

---@param skill StoredSkill
---@return string
local function headline(skill)
  local line = ("- %s: %s"):format(skill.name, skill.unreadable or skill.description)
  if skill.ignored then
    line = line .. "\n  DSH does not load it: " .. skill.ignored
  end
  return text.printable(line)
end

---@param candidate StoredSkill
---@return string
local function details(candidate)
  local lines = { headline(candidate) }
  lines[#lines + 1] = candidate.reason ~= "" and "  Why: " .. candidate.reason or nil
  lines[#lines + 1] = candidate.evidence[1]
    and "  Evidence: " .. table.concat(candidate.evidence, ", ")
  lines[#lines + 1] = "  File: " .. candidate.path
  return table.concat(lines, "\n")
end

---@param project Project
---@param command string how the person reaches `approve` and `reject`
---@return string
---@return table data
function commands.candidates(project, command)
  failure.check(store.check(project, library.candidates_dir(project)))
  local candidates = library.candidates(project)
  local data = { candidates = tables.map(candidates, summary) }
  if #candidates == 0 then
    return "No candidates are waiting for review.", data
  end
  return ("%s for review:\n%s\nRead the file, then run `%s approve NAME` or `%s reject NAME`."):format(
    text.count(#candidates, "candidate"),
    table.concat(tables.map(candidates, details), "\n"),
    command,
    command
  ),
    data
end

---@param project Project
---@return string
---@return table data
function commands.skills(project)
  failure.check(store.check(project, project.skills_dir))
  local skills = library.skills(project)
  local heading = ("%s in %s"):format(text.count(#skills, "skill"), project.skills_dir)
  return table.concat(tables.extend({ heading }, tables.map(skills, headline)), "\n"),
    { skills = tables.map(skills, summary) }
end

---@param project Project
---@param name string
---@return string
---@return table data
function commands.approve(project, name)
  local path = writer.approve(project, name)
  return ("Approved %s: %s"):format(name, path), { name = name, path = path }
end

---@param project Project
---@param name string
---@return string
---@return table data
function commands.reject(project, name)
  writer.reject(project, name)
  return ("Rejected %s, and deleted the candidate."):format(name), { name = name }
end

return commands
