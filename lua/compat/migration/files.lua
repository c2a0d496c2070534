-- Moves files without losing any. Every step is a rename, so an interrupted move is simply redone.
local digest = require("core.digest")
local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local log = require("base.log")
local store = require("place.store")
local uv = require("luv")

local files = {}

local BLOCK_BYTES = 65536
local MOVABLE_KINDS = { file = true, directory = true }

---@param project Project
---@param path string
---@return string
local function shown(project, path)
  return filepath.within(path, project.root) or path
end

---Tells the host's log. Not errors.log: this is found again at every start until someone acts.
---@param project Project
---@param path string
---@param why string
function files.report_left(project, path, why)
  log.warn("[migration] %s stays where it is: %s", shown(project, path), why)
end

---@param path string
---@return string? kind "link" for a link
function files.kind(path)
  local stat = uv.fs_lstat(path)
  return stat and stat.type
end

---Whether a link makes the two paths one thing, of which neither "copy" may be deleted.
---@param a string
---@param b string
---@return boolean
function files.are_one(a, b)
  local real = fs.realpath(a)
  return real ~= nil and real == fs.realpath(b)
end

---@param a string if it is a link it is not followed, and equals nothing
---@param b string
---@return boolean
function files.are_equal(a, b)
  if files.kind(a) ~= "file" or fs.kind(b) ~= "file" then
    return false
  end
  local offset = 0
  repeat
    local block = failure.check(fs.read_part(a, offset, BLOCK_BYTES))
    if block ~= failure.check(fs.read_part(b, offset, BLOCK_BYTES)) then
      return false
    end
    offset = offset + #block
  until block == ""
  return true
end

---Whether there is something at `path` that may be moved. A link would break, so it stays.
---@param project Project
---@param path string
---@return boolean
function files.is_movable(project, path)
  local kind = files.kind(path)
  if not kind then
    return false
  end
  local inside, message = store.check(project, path)
  if not inside or not MOVABLE_KINDS[kind] then
    files.report_left(project, path, message or "it is neither a plain file nor a folder")
    return false
  end
  return true
end

---@param project Project
---@param from string
---@param to string
local function rename(project, from, to)
  failure.check(store.prepare(project, filepath.parent(to)))
  failure.check(fs.rename(from, to))
  failure.check(fs.sync_parent(to))
end

---@param project Project
---@param loser string
---@param beside string
local function keep_aside(project, loser, beside)
  local kept = beside .. ".broken-" .. digest.uuid():sub(1, 8)
  rename(project, loser, kept)
  local detail = "%s differed from a copy that is at least as new, and is kept as %s"
  errors.record(project, "migration", detail:format(shown(project, loser), shown(project, kept)))
end

---@param project Project
---@param from string
---@param to string
local function settle_two_files(project, from, to)
  if files.are_equal(from, to) then
    failure.check(fs.unlink(from))
  elseif fs.modified_at(from) > fs.modified_at(to) then
    keep_aside(project, to, to)
    rename(project, from, to)
  else
    keep_aside(project, from, to)
  end
end

---Moves a file, or a folder with all it holds, into whatever is at `to` already.
---@param project Project
---@param from string
---@param to string
---@param private? boolean what is moved becomes owner-only
function files.merge(project, from, to, private)
  if not files.is_movable(project, from) or files.are_one(from, to) then
    return
  end
  failure.check(store.check(project, to))
  local kind, present = fs.kind(from), fs.kind(to)
  if present and present ~= kind then
    local clash = "it is a %s, and %s is a %s"
    return files.report_left(project, from, clash:format(kind, shown(project, to), present))
  elseif private then
    fs.restrict(from)
  end
  if not present then
    rename(project, from, to)
  elseif kind == "file" then
    settle_two_files(project, from, to)
  else
    for _, name in ipairs(fs.list(from)) do
      files.merge(project, from .. "/" .. name, to .. "/" .. name, private)
    end
    fs.rmdir(from) -- refused unless it is empty
  end
end

return files
