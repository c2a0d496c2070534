-- Files under the project's .agents/ and .pi/. A cloned repository can hold links there, so every
-- access first makes sure that the path leads through none that is refused.
local filepath = require("base.filepath")
local fs = require("base.fs")
local ignore_file = require("place.ignore_file")
local links = require("place.links")
local lock = require("core.lock")
local log = require("base.log")

local store = { MAX_BYTES = 16 * 1024 * 1024 }

local WARN_EVERY_MS = 600000

---@param project Project
---@param path string inside the project; it need not exist
---@return true?, string? message, string? code ELINK for a link that is refused
function store.check(project, path)
  local refusal = links.refusal(project, path)
  if refusal then
    return nil, ("%s. %s"):format(links.describe(refusal), links.remedy(project, refusal)), "ELINK"
  end
  return true
end

---@param project Project
---@param path string
---@param max_bytes? integer `store.MAX_BYTES`, if left out
---@return string? content, string? message, string? code
function store.read(project, path, max_bytes)
  local ok, message, code = store.check(project, path)
  if not ok then
    return nil, message, code
  end
  return fs.read(path, max_bytes or store.MAX_BYTES)
end

---A failure here stops no write.
---@param project Project
local function ignore_local_files(project)
  local path = project.memory_dir .. "/.gitignore"
  local content, message, code = store.read(project, path, ignore_file.MAX_BYTES)
  if not content and code ~= "ENOENT" then
    return log.rarely(path, WARN_EVERY_MS, "git may see private files: %s", message)
  end
  local completed = ignore_file.completed(content)
  if completed then
    fs.replace(path, completed)
  end
end

---Makes a folder ready to be written in. Under the memory folder that includes its .gitignore.
---@param project Project
---@param folder string
---@return true?, string? message, string? code
function store.prepare(project, folder)
  local ok, message, code = store.check(project, folder)
  if ok and fs.kind(project.root) ~= "directory" then
    return nil, project.root .. " no longer exists", "ENOENT"
  elseif ok then
    ok, message, code = fs.make_folder(folder)
  end
  if ok and filepath.within(folder, project.memory_dir) then
    ignore_local_files(project)
  end
  return ok, message, code
end

---@alias StoreWriter fun(project: Project, path: string, data: string, options?: WriteOptions): true?, string?, string?

---@param write fun(path: string, data: string, options?: WriteOptions): true?, string?, string?
---@return StoreWriter
local function guarded(write)
  return function(project, path, data, options)
    local ok, message, code = store.check(project, path)
    if ok then
      ok, message, code = store.prepare(project, filepath.parent(path))
    end
    if not ok then
      return nil, message, code
    end
    return write(path, data, options)
  end
end

store.replace = guarded(fs.replace)
store.append = guarded(fs.append)

---Takes the lock of a file in the memory folder. It may wait, so a serving engine does it in a job.
---@param project Project
---@param path string it need not exist
---@return HeldLock?, string? message, string? code
function store.lock(project, path)
  local ok, message, code = store.prepare(project, project.memory_dir)
  if not ok then
    return nil, message, code
  end
  return lock.acquire(path)
end

return store
