local failure = require("base.failure")
local library = require("skills.library")
local pass = require("skills.pass")
local progress = require("skills.progress")
local retirement = require("skills.retirement")
local scopes = require("memory.scopes")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")

---@param project Project
---@return table
local function status(project)
  failure.check(store.check(project, project.skills_dir))
  return {
    enabled = project.settings.autoLearn,
    skills = library.count_skills(project),
    candidates = tables.filter_map(library.candidates(project), function(candidate)
      return candidate.name
    end),
    unused = tables.filter_map(retirement.proposed(project), function(skill)
      return skill.name
    end),
    turns = progress.turns(project),
    new_material = scopes.changed_at(project) > progress.marks(project).autolearnAt,
    last_pass = progress.last_pass(project),
  }
end

---@param data table
---@param project Project
---@return string[]
local function describe(data, project)
  local lines = { ("%s in %s"):format(text.count(data.skills, "skill"), project.skills_dir) }
  local candidates, last = table.concat(data.candidates, ", "), data.last_pass
  if candidates ~= "" then
    table.insert(lines, "Waiting for review (/autolearn list): " .. candidates)
  end
  if data.unused[1] then
    local unused = table.concat(data.unused, ", ")
    table.insert(lines, "Proposed for retirement (/autolearn list): " .. unused)
  end
  if last then
    table.insert(lines, ("Last pass, %s. %s"):format(last.time, pass.describe(last)))
  end
  if not data.enabled then
    table.insert(lines, "Automatic learning is off (autoLearn)")
  elseif data.new_material then
    local messages = text.count(data.turns, "message")
    table.insert(lines, ("Pending: new material, and %s since the last pass"):format(messages))
  end
  return lines
end

---@param project Project
---@return Finding[]
local function doctor(project)
  return tables.filter_map(library.all(project), function(skill)
    if skill.unreadable then
      return {
        problem = text.printable(skill.unreadable),
        remedy = "Mend the file. It is left as it is, and its name stays taken.",
      }
    elseif skill.ignored then
      return {
        problem = text.printable(("DSH does not load %s: %s"):format(skill.path, skill.ignored)),
        remedy = "Mend the file, if it is meant to be a skill.",
        advice = true,
      }
    end
    return nil
  end)
end

---@type Health
return { title = "Skills", order = 40, status = status, describe = describe, doctor = doctor }
