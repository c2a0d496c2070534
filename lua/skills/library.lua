-- The skills and candidates that a project has. Nothing here writes.
local checkout = require("place.checkout")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local tracking = require("place.repository.tracking")

---@class StoredSkill: ParsedSkill
---@field path string
---@field candidate boolean
---@field home Project where it lies

local library = {}

local MAX_FILE_BYTES = 1024 * 1024

---@param project Project
---@param name string
---@return string
function library.skill_path(project, name)
  return ("%s/%s/SKILL.md"):format(project.skills_dir, name)
end

---@param project Project
---@param path string a skill's
---@return string entry its folder, or that path if it is a single file
function library.entry_of(project, path)
  local folder = filepath.parent(path)
  return folder == project.skills_dir and path or folder
end

---@param path string
---@return boolean
function library.is_tracked(path)
  return (tracking.of(path) or {}).tracked == true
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
  return tables.merge(
    skill,
    { path = path, candidate = candidate, unreadable = message, home = project }
  )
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
function library.places(project)
  return tables.filter_map(entries_of(project, project.skills_dir), function(entry)
    local stem = entry:match("^(.+)%.md$")
    local path = stem and project.skills_dir .. "/" .. entry or library.skill_path(project, entry)
    return { name = stem or entry, path = path }
  end)
end

---@param project Project
---@return StoredSkill[]
function library.skills(project)
  return tables.filter_map(library.places(project), function(place)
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
  local stamps = tables.filter_map(library.places(project), function(place)
    local stamp = fs.stamp(place.path)
    return stamp and place.name .. " " .. stamp
  end)
  return table.concat(stamps, "\n")
end

---Reads no file.
---@param project Project
---@return integer
function library.count_skills(project)
  return #tables.filter(library.places(project), function(place)
    return fs.kind(place.path)
  end)
end

---@param home Project
---@return StoredSkill[]
function library.candidates_in(home)
  return tables.filter_map(entries_of(home, library.candidates_dir(home)), function(entry)
    local name = entry:match("^(.+)%.md$")
    if name and format.is_name(name) then
      return read(home, name, library.candidate_path(home, name), true)
    end
    return nil
  end)
end

---Its own, the main checkout's and the shelf's. One that git tracks belongs to its branch.
---@param project Project
---@return StoredSkill[] by name
function library.candidates(project)
  local found, main = library.candidates_in(homes.shelf(project)), checkout.main(project)
  for _, candidate in ipairs(main ~= project and library.candidates_in(main) or {}) do
    if not library.is_tracked(candidate.path) then
      table.insert(found, candidate)
    end
  end
  local by_name = tables.by_key(tables.extend(found, library.candidates_in(project)), "name")
  return tables.filter_map(tables.sorted_keys(by_name), function(name)
    return by_name[name]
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

---@param among { name: string }[]
---@return string advice after a name that is not among them
function library.choice(among)
  local names = tables.filter_map(among, function(skill)
    return skill.name
  end)
  return names[1] and "choose from " .. text.printable(table.concat(names, ", ")) or "there is none"
end

---Throws if there is no such skill.
---@param project Project
---@param name string as a person typed it
---@return StoredSkill
function library.named(project, name)
  failure.check(format.is_name(name), format.describe_bad_name(name))
  local skills = library.skills(project)
  local problem = ("there is no skill %s; %s"):format(name, library.choice(skills))
  return failure.check(library.holder_of(project, name, skills), problem)
end

return library
