-- A checkout's copies of the skills of the others, which git ignores. It blocks.
local bundle = require("skills.bundle")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local homes = require("skills.homes")
local library = require("skills.library")
local survey = require("skills.survey")
local tables = require("base.tables")
local uv = require("luv")

local copies = {}

---@param project Project
---@param present table<string, SkillEntry> its skills
---@param looks SkillLooks its own
---@param originals table<string, SkillEntry>
---@return string[] names of those whose copies it is to have up to date
function copies.wanted(project, present, looks, originals)
  if fs.destination(project.skills_dir) ~= project.skills_dir then
    return {} -- a link could lead anywhere
  end
  local shelved = homes.shelf(project).skills_dir
  return tables.filter(tables.sorted_keys(tables.merge(present, originals)), function(name)
    local original = originals[name]
    local last = looks[name] or {}
    -- What a branch or a stash has removed is not wanted back, unless it has been learned anew.
    local is_anew = original
      and original.digest ~= last.digest
      and filepath.within(original.path, shelved)
    return present[name] or not last.own or is_anew
  end)
end

---@param path string of a skill's folder
---@param present SkillEntry? the skill that is there
---@param original SkillEntry?
---@return boolean
local function needs_copying(path, present, original)
  if present then
    local is_unedited = present.copied == present.digest or present.copied == bundle.UNFINISHED
    local is_behind = present.copied ~= (original and original.digest)
    return is_unedited and is_behind and survey.is_still_copy(present)
  end
  local file = path .. "/SKILL.md"
  local is_broken_copy = bundle.mark_of(path)
    and fs.realpath(path) == path
    and not uv.fs_lstat(file)
  local is_free = is_broken_copy or not uv.fs_lstat(path)
  return original ~= nil and is_free and not library.is_tracked(file)
end

---@param project Project
---@param name string
---@param present SkillEntry?
---@param original SkillEntry?
---@param looks SkillLooks
function copies.update(project, name, present, original, looks)
  local path = project.skills_dir .. "/" .. name
  if uv.fs_lstat(path .. ".md") then -- the checkout has the skill itself, as a single file
    original = nil
  end
  if not needs_copying(path, present, original) then
    return
  elseif uv.fs_lstat(path) and not (present and original) then
    bundle.keep(project, name, bundle.read(path)) -- it may be the last there is
  end
  if original then
    bundle.write(path, bundle.as_folder(bundle.read(original.path)), true)
    looks[name] = { stamp = "", digest = original.digest, own = false }
  else
    failure.check(fs.remove(path))
  end
end

return copies
