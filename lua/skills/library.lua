-- The skills and candidates that a project has. Nothing here writes.
local format = require("skills.format")
local fs = require("base.fs")
local store = require("place.store")
local tables = require("base.tables")

---@class StoredSkill: ParsedSkill
---@field path string
---@field candidate boolean

local library = {}

local MAX_FILE_BYTES = 1024 * 1024

---@param project Project
---@param name string
---@return string
function library.skill_path(project, name)
  return ("%s/%s/SKILL.md"):format(project.skills_dir, name)
end

---@param project Project
---@return string
function library.candidates_dir(project)
  return project.memory_dir .. "/skill-candidates"
end

---@param project Project
---@param name string
---@return string
function library.candidate_path(project, name)
  return ("%s/%s.md"):format(library.candidates_dir(project), name)
end

---@param project Project
---@param name string as its file or folder is called
---@param path string
---@param candidate boolean
---@return StoredSkill? skill nil if there is no such file
local function read(project, name, path, candidate)
  local content, message, code = store.read(project, path, MAX_FILE_BYTES)
  if fs.is_absence(code) then
    return nil
  end
  local skill = (candidate and format.parse_candidate or format.parse)(content or "")
  -- DSH knows a skill by the name in its front matter; commands know a candidate by its file.
  skill.name = (candidate or skill.name == "") and name or skill.name
  if skill.unreadable then
    message = ("%s cannot be read: %s"):format(path, skill.unreadable)
  end
  if message then
    skill.ignored = nil
  end
  return tables.merge(skill, { path = path, candidate = candidate, unreadable = message })
end

---@param project Project
---@param folder string
---@return string[]
local function entries_of(project, folder)
  return store.check(project, folder) and fs.list(folder) or {}
end

---In both forms that DSH finds: <name>/SKILL.md and <name>.md.
---@param project Project
---@return { name: string, path: string }[] places where a skill may be
local function places(project)
  return tables.filter_map(entries_of(project, project.skills_dir), function(entry)
    local stem = entry:match("^(.+)%.md$")
    local path = stem and project.skills_dir .. "/" .. entry or library.skill_path(project, entry)
    return { name = stem or entry, path = path }
  end)
end

---@param project Project
---@return StoredSkill[]
function library.skills(project)
  return tables.filter_map(places(project), function(place)
    return read(project, place.name, place.path, false)
  end)
end

---@param project Project
---@return StoredSkill[] skills those that an agent can be pointed to
function library.usable(project)
  return tables.filter(library.skills(project), function(skill)
    return not skill.unreadable and skill.description ~= "" and format.is_name(skill.name)
  end)
end

---Differs whenever a skill may have changed, and is empty if there is none. Reads no file.
---@param project Project
---@return string
function library.version(project)
  local stamps = tables.filter_map(places(project), function(place)
    local stamp = fs.stamp(place.path)
    return stamp and place.name .. " " .. stamp
  end)
  return table.concat(stamps, "\n")
end

---Reads no file.
---@param project Project
---@return integer
function library.count_skills(project)
  return #tables.filter(places(project), function(place)
    return fs.kind(place.path)
  end)
end

---@param project Project
---@param name string
---@return StoredSkill?
function library.candidate(project, name)
  return read(project, name, library.candidate_path(project, name), true)
end

---@param project Project
---@return StoredSkill[]
function library.candidates(project)
  return tables.filter_map(entries_of(project, library.candidates_dir(project)), function(entry)
    local name = entry:match("^(.+)%.md$")
    if name and format.is_name(name) then
      return library.candidate(project, name)
    end
    return nil
  end)
end

---Skills and candidates together, by name.
---@param project Project
---@return StoredSkill[]
function library.all(project)
  local all = tables.extend(library.skills(project), library.candidates(project))
  table.sort(all, function(a, b)
    return a.name .. "\0" .. a.path < b.name .. "\0" .. b.path
  end)
  return all
end

---The skill that has this name, or lies where a skill of this name would be written.
---@param project Project
---@param name string
---@param among? StoredSkill[] the live skills, if left out
---@return StoredSkill?
function library.holder_of(project, name, among)
  for _, skill in ipairs(among or library.skills(project)) do
    if skill.name:lower() == name or skill.path == library.skill_path(project, name) then
      return skill
    end
  end
  return nil
end

return library
