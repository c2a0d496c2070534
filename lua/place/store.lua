-- Files under .agents/ and .pi/, the project's or its main checkout's. A cloned repository can hold
-- links there, so every access first makes sure that the path leads through none that is refused.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local fs = require("base.fs")
local ignoring = require("place.ignoring")
local links = require("place.links")
local lock = require("core.lock")

local store = { MAX_BYTES = 16 * 1024 * 1024 }

---@param project Project
---@param path string it need not exist. No clone can put a link outside the checkouts.
---@return true?, string? message, string? code ELINK for a link that is refused
function store.check(project, path)
  local holder = checkout.holder_of(project, path)
  local refusal = holder and links.refusal(holder, path)
  if not (holder and refusal) then
    return true
  end
  local message = ("%s. %s"):format(links.describe(refusal), links.remedy(holder, refusal))
  if holder ~= project then
    message = ("%s Do that in %s."):format(message, holder.root)
  end
  return nil, message, "ELINK"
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

---Makes a folder ready to be written in. Git is told to ignore our files in a memory folder.
---@param project Project
---@param folder string
---@return true?, string? message, string? code
function store.prepare(project, folder)
  local ok, message, code = store.check(project, folder)
  local holder = checkout.holder_of(project, folder)
  local root = (holder or project).root
  if ok and fs.kind(root) ~= "directory" then
    return nil, root .. " no longer exists", "ENOENT"
  elseif ok then
    ok, message, code = fs.make_folder(folder)
  end
  if ok and holder and filepath.within(folder, holder.memory_dir) then
    ignoring.ensure(holder)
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

---Takes the lock of a file in a memory folder. It may wait, so a serving engine does it in a job.
---@param project Project
---@param path string it need not exist
---@return HeldLock?, string? message, string? code
function store.lock(project, path)
  local ok, message, code = store.prepare(project, filepath.parent(path))
  if not ok then
    return nil, message, code
  end
  return lock.acquire(path)
end

return store
