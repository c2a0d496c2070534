-- Files under the project's .agents/ and .pi/. A cloned repository can hold links there, so every
-- access first makes sure that the path does not lead out of the project.
local fs = require("base.fs")
local lock = require("core.lock")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local store = {}

local IGNORE_HEADER = "# project-context: local artifacts, do not commit"
local IGNORED = {
  "*.memory-backup-*",
  "errors.log",
  "*.lock",
  "*.steal",
  "*.broken-*",
  "memory.jsonl",
  "memory-log-*.jsonl",
  "memory.jsonl.*.tmp",
  "autolearn-state.json",
}
-- One person's working state. A team that already has the file may have chosen to commit them.
local IGNORED_IN_NEW_FILE = { "CONTEXT.md", "HANDOFF.md", "*.tmp" }

---@param project Project
---@param path string inside the project; it need not exist
---@return true?, string? message, string? code EOUTSIDE for a link that leads out
function store.check(project, path)
  local relative = assert(fs.within(path, project.root), "not a path in the project")
  local reached = project.root == "/" and "" or project.root
  for name in relative:gmatch("[^/]+") do
    assert(name ~= "..", "not a path in the project")
    reached = reached .. "/" .. name
    if not project.settings.allowOutsideLinks and uv.fs_readlink(reached) then
      -- A link to nowhere is refused too: writing would create its target.
      local target = uv.fs_realpath(reached)
      if not (target and fs.within(target, project.root)) then
        local message = "%s is a link that does not lead to a place in the project; "
          .. "remove it, or set allowOutsideLinks in your own settings"
        return nil, message:format(reached), "EOUTSIDE"
      end
    end
  end
  return true
end

---@param project Project
---@param path string
---@param max_bytes? integer
---@return string? content, string? message, string? code
function store.read(project, path, max_bytes)
  local ok, message, code = store.check(project, path)
  if not ok then
    return nil, message, code
  end
  return fs.read(path, max_bytes)
end

---@param project Project
local function ignore_local_files(project)
  local path = project.memory_dir .. "/.gitignore"
  local content, _, code = store.read(project, path)
  if not content and code ~= "ENOENT" then
    return
  end
  local present = tables.set(tables.map(text.lines(text.clean(content or "")), text.trim))
  local missing = tables.map(IGNORED, function(line)
    return not present[line] and line or nil
  end)
  if #missing == 0 then
    return
  end
  if not present[IGNORE_HEADER] then
    table.insert(missing, 1, IGNORE_HEADER)
  end
  tables.extend(missing, content and {} or IGNORED_IN_NEW_FILE)
  content = content or ""
  local separator = content:find("[^\n]$", -1) and "\n" or ""
  fs.replace(path, content .. separator .. table.concat(missing, "\n") .. "\n")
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
  if ok and fs.within(folder, project.memory_dir) then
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
      ok, message, code = store.prepare(project, fs.parent(path))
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
