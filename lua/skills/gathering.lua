-- Keeps the originals of a clone's skills: the main checkout's, and those on the shelf, which takes
-- what a linked worktree alone holds. It blocks.
local bundle = require("skills.bundle")
local checkout = require("place.checkout")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local library = require("skills.library")
local state = require("place.state")
local store = require("place.store")
local survey = require("skills.survey")
local tables = require("base.tables")
local uv = require("luv")

local gathering = {}

---@param project Project
---@param entry SkillEntry
local function keep(project, entry)
  bundle.keep(project, entry.name, bundle.read(entry.path))
end

---@param project Project
---@param entry SkillEntry
---@param path string of the original that it becomes
---@return SkillEntry original
local function make_original(project, entry, path)
  if uv.fs_lstat(path) then
    bundle.keep(project, entry.name, bundle.read(path))
  end
  bundle.write(path, bundle.as_folder(bundle.read(entry.path)))
  return tables.merge(entry, { path = path, file = path .. "/SKILL.md" })
end

---An edit goes to the original, unless that has changed too or is git's. It is kept all the same.
---@param project Project
---@param copy SkillEntry
---@param originals table<string, SkillEntry>
local function take_edit(project, copy, originals)
  local original = originals[copy.name]
  local is_unchanged = original and original.digest == copy.copied
  if is_unchanged and original.file ~= original.path and not library.is_tracked(original.file) then
    originals[copy.name] = make_original(project, copy, original.path)
    bundle.mark(copy.path, copy.digest)
    copy.copied = copy.digest
  else
    keep(project, copy)
  end
end

---The main checkout's own skill takes the place of one on the shelf.
---@param project Project
---@param in_main table<string, SkillEntry>
---@return table<string, SkillEntry>
function gathering.originals(project, in_main)
  local shelf = survey.look_at(project, homes.shelf(project))
  local originals = shelf.entries
  for _, entry in pairs(originals) do
    survey.note(shelf.looks, entry)
  end
  state.note(shelf.record, shelf.looks)
  for name, entry in pairs(in_main) do
    if not entry.copied then
      if originals[name] then
        keep(project, originals[name])
        failure.check(fs.remove(originals[name].path))
      end
      originals[name] = entry
    end
  end
  return originals
end

---Saves a new or changed skill that would go with its worktree.
---@param project Project
---@param entry SkillEntry
---@param originals table<string, SkillEntry>
function gathering.skill(project, entry, originals)
  local original = originals[entry.name]
  if entry.copied and entry.is_touched and not survey.is_still_copy(entry) then
    return
  elseif entry.copied and not (original or entry.is_known) then
    -- A person has made a skill of their own by renaming or copying one.
    bundle.mark(entry.path, nil)
    entry.copied = nil
  end
  if not entry.is_new or original and original.digest == entry.digest then
    return
  elseif entry.copied then
    local is_edited = entry.copied ~= entry.digest and entry.copied ~= bundle.UNFINISHED
    if is_edited then
      take_edit(project, entry, originals)
    end
  elseif not library.is_tracked(entry.file) then
    local shelved = homes.shelf(project).skills_dir .. "/" .. entry.name
    if original and original.path ~= shelved then
      keep(project, entry)
    else
      originals[entry.name] = make_original(project, entry, shelved)
      entry.is_lent = true
    end
  end
end

---A skill that its author has deleted, renamed or stashed must not come back as a copy.
---@param project Project
---@param looks SkillLooks its own
---@param originals table<string, SkillEntry>
function gathering.withdraw(project, looks, originals)
  local shelved = homes.shelf(project).skills_dir
  for name, last in pairs(looks) do
    local path, original = project.skills_dir .. "/" .. name, originals[name]
    if last.lent and not (fs.kind(path .. "/SKILL.md") or fs.kind(path .. ".md")) then
      if
        original
        and original.digest == last.digest
        and filepath.within(original.path, shelved)
      then
        keep(project, original)
        failure.check(fs.remove(original.path))
        originals[name] = nil
      end
      looks[name] = nil
    end
  end
end

---Release 1.0.0 left a linked worktree's candidates in it.
---@param worktree Project
function gathering.candidates(worktree)
  local shelf = homes.shelf(worktree)
  for _, candidate in ipairs(library.candidates_in(worktree)) do
    if fs.realpath(candidate.path) == candidate.path and not library.is_tracked(candidate.path) then
      local content = failure.check(store.read(worktree, candidate.path))
      local name, number = candidate.name, 1
      ---@param home Project
      local function has_another(home)
        return (fs.read(library.candidate_path(home, name)) or content) ~= content
      end
      while has_another(shelf) or has_another(checkout.main(worktree)) do
        number = number + 1
        name = ("%s-%d"):format(candidate.name:sub(1, format.MAX_NAME_CHARS - 4), number)
      end
      failure.check(store.replace(shelf, library.candidate_path(shelf, name), content))
      failure.check(fs.unlink(candidate.path))
    end
  end
end

return gathering
