-- Where archives live: one folder for each session under the project's session-logs/.
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local log = require("hosts.log")
local project_store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local true_name = require("base.true_name")
local uv = require("luv")

---@class Archive
---@field id string the safe id, which names the folder
---@field folder string
---@field jsonl string the only authority
---@field markdown string

---@class ListedArchive: Archive
---@field size integer of the JSONL, like those below
---@field mtime number epoch milliseconds
---@field ctime { sec: integer, nsec: integer }
---@field ino integer

local store = {}

local MAX_ID_CHARS = 128
local HASH_DIGITS = 8
local RESERVED_NAMES = tables.set({ ".", "..", ".gitignore", "index.md" })
local IGNORE_EVERYTHING = "# Raw session logs can hold secrets, so they stay out of git.\n*\n"

---@param id string
---@return string
local function cleaned(id)
  -- Characters are counted as JavaScript does, so one beyond U+FFFF makes two dashes.
  local dashed = text.head(text.valid(id), MAX_ID_CHARS + 1):gsub("[^A-Za-z0-9._-]+", function(run)
    return ("-"):rep(text.length(run))
  end)
  return dashed:sub(1, MAX_ID_CHARS)
end

---@param id string
---@return string
local function hashed(id)
  local start = cleaned(id):sub(1, MAX_ID_CHARS - HASH_DIGITS - 1)
  local name = start .. "-" .. digest.sha256(id):sub(1, HASH_DIGITS)
  if filepath.is_name(name) then
    return name
  end
  return (name:gsub("%.", "-")) -- Windows takes NUL.1 for a device, whatever follows
end

---The folder name that a new archive gets. Throws for an id that cannot have one.
---@param id string the host's
---@return string
local function safe_id(id)
  if RESERVED_NAMES[id:lower()] then
    failure.raise("the session id %s cannot be the name of a folder", text.quote(id))
  elseif id == "" then
    return "ephemeral"
  end
  if cleaned(id) == id and filepath.is_name(id) then
    return id
  end
  return hashed(id)
end

---@param project Project
---@param name string
---@return Archive
local function at(project, name)
  local folder = project.logs_dir .. "/" .. name
  return {
    id = name,
    folder = folder,
    jsonl = folder .. "/session.jsonl",
    markdown = folder .. "/session.md",
  }
end

---@param project Project
---@param archive Archive
---@return table? stat of its JSONL, if that is a file that may be read
local function stat_of(project, archive)
  if RESERVED_NAMES[archive.id:lower()] or not project_store.check(project, archive.jsonl) then
    return nil
  end
  local stat = uv.fs_stat(archive.jsonl)
  return stat and stat.type == "file" and stat or nil
end

---@param project Project
---@param archive Archive
---@param id string
---@return boolean
local function is_archive_of(project, archive, id)
  if not stat_of(project, archive) then
    return false
  end
  local ok, found = failure.try(log.header, { path = archive.jsonl })
  return ok and found.id == id
end

---Where a session's archive is, or will be. A safe id leads to its own folder, unless the volume
---folds case and another session has that. Then it gets a hash, and keeps it on any volume.
---dsh-project-context 0.1 added no hash to a changed id; such a folder is kept in use.
---@param project Project
---@param id string
---@return Archive
function store.locate(project, id)
  local archive = at(project, safe_id(id))
  local is_respelt = filepath.name(true_name.of(archive.folder)) ~= archive.id
  if is_respelt and not is_archive_of(project, archive, id) then
    return at(project, hashed(id))
  elseif not fs.kind(archive.jsonl) then
    local other = at(project, archive.id == id and hashed(id) or cleaned(id))
    if is_archive_of(project, other, id) then
      return other
    end
  end
  return archive
end

---@param project Project
---@param ids string[]
---@return string[] safe_ids of those that can have an archive
function store.names_of(project, ids)
  return tables.filter_map(ids, function(id)
    local ok, archive = failure.try(store.locate, project, id)
    return ok and archive.id or nil
  end)
end

---The session's archive, if its JSONL is on disk. Any text may be given as the id.
---@param project Project
---@param id string
---@return Archive?
function store.find(project, id)
  local ok, archive = failure.try(store.locate, project, id)
  return ok and stat_of(project, archive) and archive or nil
end

---Every archive that has a JSONL, by safe id.
---@param project Project
---@return ListedArchive[]
function store.list(project)
  local names = project_store.check(project, project.logs_dir) and fs.list(project.logs_dir) or {}
  return tables.filter_map(names, function(name)
    local archive = at(project, name)
    local stat = stat_of(project, archive)
    return stat
      and tables.merge(archive, {
        size = stat.size,
        mtime = stat.mtime.sec * 1e3 + stat.mtime.nsec / 1e6,
        ctime = stat.ctime,
        ino = stat.ino,
      })
  end)
end

---@param project Project
---@return string
function store.ignore_path(project)
  return project.logs_dir .. "/.gitignore"
end

---Makes session-logs/, and makes sure that git will not see what is put there.
---@param project Project
function store.prepare_logs_folder(project)
  failure.check(project_store.prepare(project, project.logs_dir))
  if not uv.fs_lstat(store.ignore_path(project)) then
    failure.check(fs.replace(store.ignore_path(project), IGNORE_EVERYTHING))
  end
end

---Makes the archive's folder.
---@param project Project
---@param archive Archive
function store.prepare(project, archive)
  failure.check(project_store.check(project, archive.jsonl))
  failure.check(project_store.check(project, archive.markdown))
  store.prepare_logs_folder(project)
  failure.check(fs.make_folder(archive.folder, { private = true }))
end

return store
