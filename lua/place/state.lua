-- Owner-only JSON files in the state and cache folders.
local clock = require("base.clock")
local digest = require("core.digest")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local lock = require("core.lock")
local log = require("base.log")
local tables = require("base.tables")

local state = {}

local WARN_EVERY_MS = 600000

---@param path string
---@return table? value nil if the file is missing, damaged or too large
function state.read(path)
  local content, message, code = fs.read(path)
  if code == "EFBIG" then
    log.rarely(path, WARN_EVERY_MS, "%s, and is not read; delete it", message)
  end
  local value = json.decode(content or "")
  return type(value) == "table" and value or nil
end

---@param folder string
---@return table[] values of its sound files
function state.read_all(folder)
  return tables.filter_map(fs.paths_in(folder), function(path)
    return path:find("%.json$") and state.read(path)
  end)
end

---@param path string
---@param content string
---@param options WriteOptions
---@return true?, string? message, string? code
local function replace(path, content, options)
  local ok, message, code = fs.make_folder(filepath.parent(path), options)
  if not ok then
    return nil, message, code
  end
  return fs.replace(path, content, options)
end

---Atomic and synced, so a serving engine does it in a job.
---@param path string
---@param value table
---@return true?, string? message, string? code
function state.write(path, value)
  return replace(path, json.encode(value) .. "\n", { private = true })
end

---Takes a file's lock. It may wait, so a serving engine does it in a job.
---@param path string it need not exist
---@return HeldLock?, string? message, string? code
function state.lock(path)
  local ok, message, code = fs.make_folder(filepath.parent(path), { private = true })
  if not ok then
    return nil, message, code
  end
  return lock.acquire(path)
end

---For what only informs: written if it differs, not synced, and a failure is just logged.
---@param path string
---@param value table
function state.note(path, value)
  local content = json.encode(value) .. "\n"
  if fs.read(path, #content) ~= content then
    local ok, message = replace(path, content, { private = true, unsynced = true })
    if not ok then
      log.rarely("state", WARN_EVERY_MS, "cannot write to the state folder: %s", message)
    end
  end
end

---The file for `key`, such as a session's id, in a folder that `prune` keeps bounded.
---@param folder string
---@param key string
---@param digits integer of the key's digest; stored files are found by it, so it never changes
---@return string
function state.keyed_path(folder, key, digits)
  return filepath.join(folder, digest.sha256(key):sub(1, digits) .. ".json")
end

---Keeps a folder bounded: removes all but its `keep` most recently changed entries.
---@param folder string
---@param keep integer
function state.prune(folder, keep)
  local paths, now = fs.paths_in(folder), clock.now()
  if #paths <= keep then
    return
  end
  local entries = tables.filter_map(paths, function(path)
    -- Either way, or entries from before the clock was set back would push out every new one.
    return { path = path, age = math.abs(now - (fs.modified_at(path) or 0)) }
  end)
  table.sort(entries, function(a, b)
    return a.age < b.age
  end)
  for index = keep + 1, #entries do
    fs.remove(entries[index].path)
  end
end

return state
