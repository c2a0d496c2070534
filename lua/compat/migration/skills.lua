-- Brings skill folders to .agents/skills/. SKILL.md comes last, so no half skill is ever listed.
local failure = require("base.failure")
local filepath = require("base.filepath")
local files = require("compat.migration.files")
local format = require("skills.format")
local fs = require("base.fs")
local library = require("skills.library")
local state = require("place.state")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

---@class LegacySkill
---@field name string
---@field folder string
---@field target string
---@field original string its SKILL.md
---@field content string the same, with front matter
---@field extras string[] its other files, relative to the folder

local skills = {}

local MAIN = "/SKILL.md"
local PERMISSION_BITS = tonumber("777", 8)

---@param folder string
---@param relative string
---@return string[]
local function files_under(folder, relative)
  if files.kind(folder .. relative) ~= "directory" then
    return { relative }
  end
  local found = {}
  for _, name in ipairs(fs.list(folder .. relative)) do
    tables.extend(found, files_under(folder, relative .. "/" .. name))
  end
  return found
end

---@param folder string
local function remove_empty_folders(folder)
  if files.kind(folder) == "directory" then
    for _, inner in ipairs(fs.paths_in(folder)) do
      remove_empty_folders(inner)
    end
    fs.rmdir(folder)
  end
end

---@param parent string
---@return string[] names of the folders in it that may be skills
function skills.names_in(parent)
  return tables.filter(fs.list(parent), function(name)
    return format.is_name(name) and fs.kind(parent .. "/" .. name .. MAIN) == "file"
  end)
end

---@param project Project
---@param folder string
---@return LegacySkill? skill nil if its SKILL.md is blank, or is not UTF-8
local function read(project, folder)
  local name, original = filepath.name(folder), failure.check(fs.read(folder .. MAIN))
  local problem = format.encoding_problem(original)
  if problem then
    files.report_left(project, folder .. MAIN, problem)
    return nil
  elseif text.is_blank(text.clean(original)) then
    return nil
  end
  return {
    name = name,
    folder = folder,
    target = project.skills_dir .. "/" .. name,
    original = original,
    content = format.with_front_matter(name, original),
    extras = tables.filter(files_under(folder, ""), function(relative)
      return relative ~= MAIN
    end),
  }
end

---@param project Project
---@param skill LegacySkill
---@return boolean
local function differs_from_existing(project, skill)
  failure.check(store.check(project, skill.target .. MAIN))
  local existing = fs.read(skill.target .. MAIN)
  if existing and existing ~= skill.content and existing ~= skill.original then
    return true
  elseif not existing and library.holder_of(project, skill.name) then
    return true
  end
  for _, extra in ipairs(skill.extras) do
    local target = skill.target .. extra
    failure.check(store.check(project, target))
    if files.kind(target) and not files.are_equal(skill.folder .. extra, target) then
      return true
    end
  end
  return false
end

---@param project Project
---@param folder string
---@return LegacySkill? skill nil if there is nothing to bring, or the existing skill wins
local function admit(project, folder)
  local skill = read(project, folder)
  if skill and differs_from_existing(project, skill) then
    files.report_left(project, folder, "the project has a different skill of that name")
    return nil
  end
  return skill
end

---@param project Project
---@param skill LegacySkill
local function write_main(project, skill)
  if not files.kind(skill.target .. MAIN) then
    failure.check(store.replace(project, skill.target .. MAIN, skill.content))
  end
end

---@param project Project
---@param folder string a skill's, in the project
function skills.move(project, folder)
  local movable = files.is_movable(project, folder) and files.is_movable(project, folder .. MAIN)
  if not movable or files.are_one(folder, project.skills_dir .. "/" .. filepath.name(folder)) then
    return
  end
  local skill = admit(project, folder)
  if skill and not files.are_one(folder .. MAIN, skill.target .. MAIN) then
    for _, extra in ipairs(skill.extras) do
      files.merge(project, folder .. extra, skill.target .. extra)
    end
    write_main(project, skill)
    failure.check(fs.unlink(folder .. MAIN))
    remove_empty_folders(folder)
  end
end

---Each is copied once, so that a person can edit or delete the copy for good.
---@param project Project
---@param folder string a skill's, outside the project
function skills.copy(project, folder)
  local record = project.state_dir .. "/copied-skills.json"
  local copied = state.read(record) or {}
  local skill = not copied[filepath.name(folder)] and admit(project, folder)
  if not skill then
    return
  end
  for _, extra in ipairs(skill.extras) do
    local from, to = folder .. extra, skill.target .. extra
    if fs.kind(from) == "file" and not files.kind(to) then
      failure.check(store.replace(project, to, failure.check(fs.read(from))))
      uv.fs_chmod(to, failure.check(uv.fs_stat(from)).mode & PERMISSION_BITS)
    end
  end
  write_main(project, skill)
  state.note(record, tables.merge(copied, { [skill.name] = true }))
end

return skills
