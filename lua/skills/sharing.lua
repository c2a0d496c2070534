-- Gives each checkout of a clone the skills of the others. Hosts read only their own checkout, so
-- it gets copies that git ignores. Their originals are the main checkout's skills and those on the
-- shelf, which takes what a linked worktree alone holds. It blocks.
local bundle = require("skills.bundle")
local checkout = require("place.checkout")
local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local library = require("skills.library")
local log = require("base.log")
local rejections = require("skills.rejections")
local state = require("place.state")
local store = require("place.store")
local tables = require("base.tables")
local uv = require("luv")

---One skill in one home.
---@class SkillEntry
---@field name string of its folder, or of its file without .md
---@field path string of that
---@field file string with its text
---@field stamp string
---@field digest string
---@field copied? string the digest of what it is a copy of
---@field is_known boolean it was there at some earlier look
---@field is_touched boolean a file has been written since the last look
---@field is_new boolean its content differs from that at the last look
---@field is_lent? boolean it is a linked worktree's own, and has been put on the shelf from there

---How a home's skills stood at the last look, by name. One that has gone since stays listed.
---@alias SkillLooks table<string, { stamp: string, digest: string, own: boolean, lent: boolean? }>

local sharing = {}

local WARN_EVERY_MS = 600000

---One skill that cannot be copied holds up no other.
---@param project Project
---@param action function
---@return boolean done
local function attempt(project, action, ...)
  local ok, problem = failure.try(action, ...)
  if not ok then
    errors.record(project, "autolearn", ("cannot share between worktrees: %s"):format(problem))
  end
  return ok
end

---A skill that is a link means nothing in another checkout, and is left out.
---@param home Project
---@param looks SkillLooks
---@return table<string, SkillEntry> by name
local function survey(home, looks)
  local entries = {}
  for _, place in ipairs(library.places(home)) do
    local path, last = library.entry_of(home, place.path), looks[place.name] or {}
    local is_plain = fs.realpath(place.path) == place.path and fs.kind(place.path) == "file"
    if is_plain and format.is_name(place.name) and not entries[place.name] then
      local ok, problem = failure.try(function()
        local stamp = bundle.stamp(path)
        local digest = stamp == last.stamp and last.digest or bundle.digest(bundle.read(path))
        entries[place.name] = {
          name = place.name,
          path = path,
          file = place.path,
          stamp = stamp,
          digest = digest,
          copied = bundle.mark_of(path),
          is_known = last.digest ~= nil,
          is_touched = stamp ~= last.stamp,
          is_new = digest ~= last.digest,
          is_lent = last.lent,
        }
      end)
      if not ok then -- it would fill errors.log at every turn
        log.rarely(path, WARN_EVERY_MS, "a skill is not shared between worktrees: %s", problem)
      end
    end
  end
  return entries
end

---@param project Project
---@param entry SkillEntry
local function keep(project, entry)
  bundle.keep(project, entry.name, bundle.read(entry.path))
end

---A merge, `git add -f` or `git init` can make a copy a skill of its own.
---@param entry SkillEntry
---@return boolean
local function is_still_copy(entry)
  if not (library.is_tracked(entry.file) or uv.fs_lstat(entry.path .. "/.git")) then
    return true
  elseif not library.is_tracked(entry.path .. "/.gitignore") then
    bundle.mark(entry.path, nil)
  end
  entry.copied = nil
  return false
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

---Saves a new or changed skill that would go with its worktree.
---@param project Project
---@param entry SkillEntry
---@param originals table<string, SkillEntry>
local function gather(project, entry, originals)
  local original = originals[entry.name]
  if entry.copied and entry.is_touched and not is_still_copy(entry) then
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
local function withdraw(project, looks, originals)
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
local function gather_candidates(worktree)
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

---@param path string of a skill's folder
---@param present SkillEntry? the skill that is there
---@param original SkillEntry?
---@return boolean
local function needs_copying(path, present, original)
  if present then
    local is_unedited = present.copied == present.digest or present.copied == bundle.UNFINISHED
    local is_behind = present.copied ~= (original and original.digest)
    return is_unedited and is_behind and is_still_copy(present)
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
local function update_copy(project, name, present, original, looks)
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

---@param project Project
---@param present table<string, SkillEntry> its skills
---@param looks SkillLooks its own
---@param originals table<string, SkillEntry>
local function hand_out(project, present, looks, originals)
  if fs.destination(project.skills_dir) ~= project.skills_dir then
    return -- a link could lead anywhere
  end
  local shelved = homes.shelf(project).skills_dir
  for _, name in ipairs(tables.sorted_keys(tables.merge(present, originals))) do
    local original = originals[name]
    local last = looks[name] or {}
    -- What a branch or a stash has removed is not wanted back, unless it has been learned anew.
    local is_anew = original
      and original.digest ~= last.digest
      and filepath.within(original.path, shelved)
    if present[name] or not last.own or is_anew then
      attempt(project, update_copy, project, name, present[name], original, looks)
    end
  end
end

---@param looks SkillLooks
---@param entry SkillEntry
local function note(looks, entry)
  looks[entry.name] =
    { stamp = entry.stamp, digest = entry.digest, own = not entry.copied, lent = entry.is_lent }
end

---@param project Project
---@param home Project
---@return { entries: table<string, SkillEntry>, looks: SkillLooks, record: string }
local function look_at(project, home)
  local record = homes.looks_path(project, home)
  local looks = state.read(record) or {}
  return { entries = survey(home, looks), looks = looks, record = record }
end

---The main checkout's own skill takes the place of one on the shelf.
---@param project Project
---@param in_main table<string, SkillEntry>
---@return table<string, SkillEntry>
local function find_originals(project, in_main)
  local shelf = look_at(project, homes.shelf(project))
  local originals = shelf.entries
  for _, entry in pairs(originals) do
    note(shelf.looks, entry)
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

---The caller holds `homes.lock`.
---@param project Project
---@param everywhere? boolean what the other linked worktrees hold is gathered too
function sharing.update_locked(project, everywhere)
  if not homes.are_several(project) then
    return
  end
  local main = checkout.main(project)
  local seen = { [main.root] = look_at(project, main) }
  local originals = find_originals(project, seen[main.root].entries)
  local linked = everywhere and homes.linked(project) or {}
  for _, home in ipairs(tables.joined({ project }, linked)) do
    if not seen[home.root] then
      seen[home.root] = look_at(project, home)
      attempt(project, gather_candidates, home)
      attempt(project, rejections.gather, home)
    end
  end
  for _, root in ipairs(tables.sorted_keys(seen)) do
    for _, entry in pairs(seen[root].entries) do
      if attempt(project, gather, project, entry, originals) then
        note(seen[root].looks, entry)
      end
    end
  end
  local here = seen[project.root]
  attempt(project, withdraw, project, here.looks, originals)
  hand_out(project, here.entries, here.looks, originals)
  for _, look in pairs(seen) do
    state.note(look.record, look.looks)
  end
end

---A failure is logged.
---@param project Project
---@param everywhere? boolean
function sharing.update(project, everywhere)
  if homes.are_several(project) then
    attempt(project, function()
      local _ <close> = homes.lock(project)
      sharing.update_locked(project, everywhere)
    end)
  end
end

---@param project Project
---@param skill StoredSkill
---@return StoredSkill original itself, unless it is a copy
function sharing.original_of(project, skill)
  local entry = library.entry_of(project, skill.path)
  if not bundle.mark_of(entry) or library.is_tracked(skill.path) then
    return skill
  end
  for _, home in ipairs({ homes.shelf(project), checkout.main(project) }) do
    local original = library.holder_of(home, filepath.name(entry))
    if original and not bundle.mark_of(library.entry_of(home, original.path)) then
      return original
    end
  end
  return skill
end

---Lets git see a copy.
---@param project Project
---@param name string
---@return string folder
function sharing.reveal(project, name)
  sharing.update(project, true)
  local entry = library.entry_of(project, library.named(project, name).path)
  if not bundle.mark_of(entry) then
    failure.raise("%s is no copy, so git can see it already: %s", name, entry)
  end
  local _ <close> = homes.lock(project)
  bundle.mark(entry, nil)
  return entry
end

return sharing
