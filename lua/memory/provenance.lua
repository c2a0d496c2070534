-- Whether a journal was written here. People review MEMORY.md and never the journal, so one that
-- came with a clone, a pull or a download must not decide what agents are told.
local committed = require("place.repository.committed")
local copies = require("memory.copies")
local memory_file = require("memory.file")
local seal = require("memory.seal")
local uv = require("luv")

---@alias Provenance
---| "own"
---| "presumed" # nothing shows that it is this user's, but git did not bring it
---| "git" # it may have come through git
---| "elsewhere" # it may have come in an archive

local provenance = {}

local OPEN_TO_OTHERS = tonumber("077", 8)

---Earlier releases sealed nothing. They made the journal owner-only, which git and its archives
---cannot record. A copy can lose that mode, but keeps the backups, which a repository ignores.
---On Windows no file has that mode, so only the backups count.
---@param project Project
---@param path string
---@return boolean
local function is_from_a_working_folder(project, path)
  local stat = uv.fs_stat(path)
  local is_owner_only = stat ~= nil and stat.mode & OPEN_TO_OTHERS == 0
  return is_owner_only or #copies.list(project, copies.BACKUP) > 0
end

---Untracking a journal does not change who wrote it, so earlier commits count too.
---@param project MemoryStore
---@param journal Journal
---@return Provenance
function provenance.of(project, journal)
  local last = journal.records[#journal.records]
  if project.is_apart or (last and seal.is_from_this_folder(project, last)) then
    return "own"
  end
  local status = committed.status(project, journal.path)
  if status == "tracked" or committed.versions(project, journal.path)[1] then
    return "git"
  elseif last and last.seal then
    return seal.is_from_this_user(last) and "own" or "elsewhere"
  elseif is_from_a_working_folder(project, journal.path) then
    return "own"
  end
  local stands_alone = status == "no repository" and not uv.fs_lstat(memory_file.path(project))
  if status == "untracked" or stands_alone then
    return "presumed"
  end
  return "elsewhere"
end

return provenance
