-- MEMORY.md as a file. Its next text is staged beside it before the journal takes a change, and is
-- renamed over it afterwards. So a change has yet to reach MEMORY.md exactly while its staged file
-- exists, whatever anyone does to the file's text or times.
local digest = require("core.digest")
local document = require("memory.document")
local failure = require("base.failure")
local fs = require("base.fs")
local ignoring = require("place.ignoring")
local plain_text = require("place.plain_text")
local store = require("place.store")
local stores = require("memory.stores")
local system = require("base.system")
local uv = require("luv")

local memory_file = {}

memory_file.MAX_BYTES = 16 * 1024 * 1024

-- Every release's .gitignore covers this name, and none clears it away as an abandoned file.
local STAGED_NAME = "memory.jsonl.staged-%s.tmp"
local STAGED_PATTERN = "^memory%.jsonl%.staged%-(%x+)%.tmp$"

---@param project Project
---@return string
function memory_file.path(project)
  return project.memory_dir .. "/MEMORY.md"
end

---@param project Project
---@param id string
---@return string
local function staged_path(project, id)
  return project.memory_dir .. "/" .. STAGED_NAME:format(id)
end

---@param project Project
---@return string? content byte for byte; "" if there is no such file
---@return string? message
---@return string? code
function memory_file.read(project)
  return plain_text.read(project, memory_file.path(project), memory_file.MAX_BYTES)
end

---To git, new line ends change every line, and a union merge then gives the whole file twice.
---@param project MemoryStore
---@param source string
---@param on_disk string
---@return string
local function with_gits_line_ends(project, source, on_disk)
  if on_disk:find("^[^\n]*\r\n") and stores.is_indexed(project.root, memory_file.path(project)) then
    return (source:gsub("\n", "\r\n"))
  end
  return source
end

---@param project MemoryStore
---@param source string
---@param on_disk string what it is to replace
---@return string id
function memory_file.stage(project, source, on_disk)
  local id = digest.uuid():sub(1, 8)
  local path, current = staged_path(project, id), uv.fs_stat(memory_file.path(project))
  -- A sandboxed shell on Windows may not change an access list, so it could not open it up again.
  local options = { private = current ~= nil and system.name ~= "windows" }
  local content = with_gits_line_ends(project, document.or_title(source), on_disk)
  failure.check(store.replace(project, path, content, options))
  if project.scope == "team" then
    ignoring.accompany_memory(project)
  end
  if current then
    fs.copy_access_list(memory_file.path(project), path)
    uv.fs_chmod(path, current.mode & tonumber("777", 8))
  end
  return id
end

---@param project Project
---@param id string?
---@return boolean
function memory_file.is_staged(project, id)
  return id ~= nil and id:find("^%x+$") ~= nil and uv.fs_lstat(staged_path(project, id)) ~= nil
end

---@param project Project
---@param id string
function memory_file.publish(project, id)
  local path, staged = memory_file.path(project), staged_path(project, id)
  if uv.fs_readlink(path) then -- a rename would replace the link, not the file that it leads to
    failure.check(store.replace(project, path, (failure.check(store.read(project, staged)))))
    failure.check(fs.unlink(staged))
  else
    failure.check(fs.rename(staged, path))
  end
  failure.check(fs.sync_parent(path))
end

---Removes the staged files of earlier writes.
---@param project Project
---@param needed table<string, true> the ids of those to keep
function memory_file.clear_staged(project, needed)
  for _, name in ipairs(fs.list(project.memory_dir)) do
    local id = name:match(STAGED_PATTERN)
    if id and not needed[id] then
      fs.unlink(staged_path(project, id))
    end
  end
end

return memory_file
