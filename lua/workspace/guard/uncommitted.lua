-- Which of others' edits are in no commit, so that only the working tree has them. It reads git's
-- index, so a serving engine does it in a job.
local Others = require("workspace.others")
local discards = require("workspace.discards")
local edits = require("workspace.edits")
local fs = require("base.fs")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local standing = require("place.repository.standing")
local stat = require("core.stat")
local tables = require("base.tables")

---@class Uncommitted
---@field committed? string the file at HEAD, if a diff may be made from it
---@field marks? string[] for an edit that had none
---@field git? string the subcommand that would discard it

local uncommitted = {}

-- Beyond so much, any file that differs from HEAD counts.
local READ_FILES, READ_BYTES = 100, 8 * 1024 * 1024
local MAX_FOLDERS = 8 -- the search of each loads an index

---@param path string
---@param at GitStanding?
---@return boolean
local function differs_from_head(path, at)
  if not at or at.ignored then
    return stat.version(path) ~= false
  end
  return at.changed or at.staged or at.unmerged
end

---@param path string
---@return boolean
local function is_fit_to_read(path)
  return fs.realpath(path) == path and not secret_files.is_secrets_name(path)
end

---@param edit OthersEdit
---@param content string
---@param committed string?
---@return Uncommitted?
local function by_content(edit, content, committed)
  if edit.marks and edit.reworked then
    local left = edits.found_in(edit.marks, content)
    if #left == #edits.found_in(left, committed or "") then
      return nil
    end
  end
  local wants_marks = not (edit.marks or edit.reworked)
  local marks = wants_marks and Others.marks_of(committed or "", content) or nil
  return { committed = committed, marks = marks }
end

---@param _ Project
---@param paths string[] those that matter most come first
---@param by_path table<string, OthersEdit>
---@param programs ProgramCall[]
---@return table<string, Uncommitted>
function uncommitted.among(_, paths, by_path, programs)
  local found, room, places = {}, READ_BYTES, READ_FILES
  local standings = standing.of(paths)
  for _, path in ipairs(paths) do
    if differs_from_head(path, standings[path]) then
      local state = room > 0 and places > 0 and is_fit_to_read(path) and snapshot.take(path)
      local content = state and state.content
      if content and not secret_files.is_key(content) then
        local committed = standings[path] and standing.committed(path)
        room, places = room - #content - #(committed or ""), places - 1
        found[path] = by_content(by_path[path], content, committed)
      else
        found[path] = {}
      end
    end
  end
  if programs[1] then
    for path, subcommand in pairs(discards.of(programs, tables.sorted_keys(found))) do
      found[path].git = subcommand
    end
  end
  return found
end

---@param _ Project
---@param paths string[]
---@return string[] those that are as HEAD has them
function uncommitted.all_but(_, paths)
  local standings = standing.of(paths)
  return tables.filter(paths, function(path)
    return not differs_from_head(path, standings[path])
  end)
end

---@param paths string[]
---@return table<string, string> versions of those that exist
local function versions_of(paths)
  local versions = {}
  for index, version in ipairs((stat.versions(paths))) do
    versions[paths[index]] = version or nil
  end
  return versions
end

---@param _ Project
---@param folder string
---@return table<string, string> versions of the files there that differ from HEAD, whoever changed them
function uncommitted.under(_, folder)
  return versions_of(standing.uncommitted(folder))
end

---The search passes over what git ignores, and `git clean -x` does not.
---@param project Project
---@param programs ProgramCall[]
---@return table<string, string> subcommands by path
local function discarded_secrets(project, programs)
  local paths = tables.filter(fs.paths_in(fs.real_path(project.root)), secret_files.is_secrets_name)
  return discards.of(programs, paths)
end

---@param project Project
---@param programs ProgramCall[]
---@param folders string[] that go with all that is in them
---@return table<string, string> versions of all the files that would lose uncommitted edits
function uncommitted.destroyed(project, programs, folders)
  local paths = {}
  if programs[1] then
    paths =
      tables.sorted_keys(tables.merge(discards.all(programs), discarded_secrets(project, programs)))
  end
  for _, folder in ipairs(tables.first(folders, MAX_FOLDERS)) do
    tables.extend(paths, standing.uncommitted(folder))
  end
  return versions_of(paths)
end

return uncommitted
