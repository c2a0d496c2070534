-- Whether there is the room and the right to store something, asked before it is paid for.
local digest = require("core.digest")
local filepath = require("base.filepath")
local fs = require("base.fs")
local store = require("place.store")
local system = require("base.system")
local uv = require("luv")

---@alias Purpose "memory"|"skills"|"handoff"

local storage = {}

local LEAST_ROOM_BYTES = 64 * 1024
local COPIES_OF_MEMORY = 3 -- a write makes a backup and a new rendering, and may rotate the journal
local WRITTEN = {
  memory = { "memory/MEMORY.md", "memory/memory.jsonl" },
  skills = { "skills", "memory/skill-candidates" },
  handoff = { "memory" },
}

---@param folder string
---@param bytes integer
---@return boolean
local function lacks_room(folder, bytes)
  local disk = uv.fs_statfs(folder)
  -- Some file systems count neither blocks nor files.
  if not disk or disk.blocks == 0 then
    return false
  end
  local is_root = system.name ~= "windows" and uv.getuid() == 0
  local free_blocks = is_root and disk.bfree or disk.bavail
  return free_blocks * disk.bsize < bytes or (disk.files > 0 and disk.ffree == 0)
end

---@param path string
---@param access string as for `fs.access`
---@return string? obstacle
local function closed(path, access)
  local allowed, _, code = fs.access(path, access)
  if allowed then
    return nil
  elseif code == "EROFS" then
    return path .. " is on a read-only file system"
  end
  return path .. " is read-only for you (permission denied)"
end

---Writes nothing.
---@param folder string it need not exist
---@param bytes? integer needed beyond a small allowance
---@return string? obstacle to making files in it
local function folder_obstacle(folder, bytes)
  local existing = fs.nearest_existing(folder)
  local obstacle = closed(existing, "W")
  if fs.kind(existing) ~= "directory" then
    return existing .. " is not a folder"
  elseif not obstacle and lacks_room(existing, LEAST_ROOM_BYTES + (bytes or 0)) then
    return ("the disk that holds %s is full (no space left on device)"):format(existing)
  end
  return obstacle
end

---@param project Project
---@return string? obstacle
local function memory_obstacle(project)
  local rendering = project.memory_dir .. "/MEMORY.md"
  local journal = project.memory_dir .. "/memory.jsonl"
  local stat = uv.fs_stat(rendering) or { type = "file", size = 0 }
  if stat.type ~= "file" then
    return rendering .. " is not a regular file"
  elseif stat.size > store.MAX_BYTES then
    return ("%s is larger than %d bytes"):format(rendering, store.MAX_BYTES)
  end
  local folder = filepath.parent(fs.destination(rendering) or rendering)
  return folder_obstacle(folder, COPIES_OF_MEMORY * stat.size)
    or (fs.kind(journal) and closed(journal, "W"))
end

---Writes nothing. Every purpose needs the state folder, and the memory folder for its lock.
---@param project Project
---@param purpose Purpose
---@return string? obstacle
---@return boolean? is_link it is a link that is refused
function storage.obstacle(project, purpose)
  if fs.kind(project.root) ~= "directory" then
    return project.root .. " no longer exists"
  end
  for _, place in ipairs(WRITTEN[purpose]) do
    local allowed, refusal = store.check(project, filepath.join(project.root, ".agents/" .. place))
    if not allowed then
      return refusal, true
    end
  end
  local obstacle = folder_obstacle(project.memory_dir) or folder_obstacle(project.state_dir)
  if obstacle then
    return obstacle
  elseif purpose == "memory" then
    return memory_obstacle(project)
  elseif purpose == "skills" then
    return folder_obstacle(project.skills_dir)
  end
  return nil
end

---Tries a write as well, since a quota shows in no other way.
---@param project Project
---@param purpose Purpose
---@return string? obstacle
function storage.obstacle_by_trial(project, purpose)
  local obstacle = storage.obstacle(project, purpose)
  if obstacle then
    return obstacle
  end
  local made, problem = fs.make_folder(project.memory_dir)
  if not made then
    return problem
  end
  local trial = ("%s/room.%d.%s.tmp"):format(project.memory_dir, uv.os_getpid(), digest.uuid())
  local _, message = fs.append(trial, ("\n"):rep(LEAST_ROOM_BYTES), { unsynced = true })
  fs.unlink(trial)
  return message
end

return storage
