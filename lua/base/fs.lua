-- Blocking file access. When the system says no, the result is `nil, message, code`.
local core_path = require("core.path")
local filepath = require("base.filepath")
local files = require("core.files")
local uv = require("luv")

local fs = {
  MAX_BYTES = 64 * 1024 * 1024,
  MAX_LINK_HOPS = 40, -- as Linux allows
  realpath = core_path.real,
  access = files.access,
  restrict = files.restrict,
  is_exposed = files.is_exposed,
  copy_access_list = files.copy_access_list,
  rename = files.rename,
  unlink = files.unlink,
  rmdir = files.rmdir,
  replace = files.replace,
  append = files.append,
  sync_parent = files.sync_parent,
}

---Where a path leads once every link is followed, even if nothing is there yet.
---@param path string absolute
---@param hops? integer links followed so far
---@return string? destination nil for a loop, or a way through a folder that is missing
function fs.destination(path, hops)
  local real = fs.realpath(path)
  hops = hops or 0
  if real or hops > fs.MAX_LINK_HOPS or filepath.is_top(path) then
    return real
  end
  local folder, name = filepath.parent(path), filepath.name(path)
  local target = uv.fs_readlink(path)
  if target then
    return fs.destination(filepath.resolve(folder, target), hops + 1)
  end
  local parent = fs.destination(folder, hops)
  if not parent or name == ".." then
    return nil
  end
  return filepath.normalise(filepath.join(parent, name))
end

---Like `destination`, but a link that leads nowhere stands for itself.
---@param path string absolute
---@return string
function fs.real_path(path)
  local real = fs.realpath(path)
  if real or filepath.is_top(path) then
    return real or path
  end
  return fs.in_real_folder(path)
end

---With the links above it resolved, but not one that it is itself.
---@param path string absolute
---@return string
function fs.in_real_folder(path)
  return filepath.join(fs.real_path(filepath.parent(path)), filepath.name(path))
end

---Whether an error code only means that there is no such file.
---@param code string?
---@return boolean
function fs.is_absence(code)
  return code == "ENOENT" or code == "ENOTDIR"
end

---@param path string
---@return string? kind "file", "directory" and so on, following links; nil if there is none
function fs.kind(path)
  local stat = uv.fs_stat(path)
  return stat and stat.type
end

---@param path string absolute
---@return string path itself, or the nearest above it that exists, or the top of a missing drive
function fs.nearest_existing(path)
  while not (fs.kind(path) or filepath.is_top(path)) do
    path = filepath.parent(path)
  end
  return path
end

---@param path string
---@return number? epoch_ms with its fraction, computed as Node does
function fs.modified_at(path)
  local stat = uv.fs_stat(path)
  return stat and stat.mtime.sec * 1e3 + stat.mtime.nsec / 1e6
end

---A text that changes whenever the file is written or replaced. A link is not followed.
---@param path string
---@return string? stamp nil if there is no such file
function fs.stamp(path)
  local stat = uv.fs_lstat(path)
  return stat and ("%d:%d:%d.%09d"):format(stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec)
end

local MIN_READ_BYTES = 4096

---@param fd integer
---@param size integer as last seen; a file may have grown since, and some never tell theirs
---@return string? content, string? message, string? code
local function read_to_end(fd, size)
  local parts, total = {}, 0
  repeat
    local part, message, code = uv.fs_read(fd, math.max(size - total + 1, MIN_READ_BYTES))
    if not part then
      return nil, message, code
    end
    parts[#parts + 1], total = part, total + #part
  until part == "" or total == size
  return #parts == 1 and parts[1] or table.concat(parts)
end

---Reads a regular file. Anything else is refused unopened, since a FIFO would block.
---@param path string
---@param max_bytes? integer a larger file is refused with the code EFBIG; `fs.MAX_BYTES` by default
---@return string? content, string? message, string? code
function fs.read(path, max_bytes)
  max_bytes = max_bytes or fs.MAX_BYTES
  local stat, message, code = uv.fs_stat(path)
  if not stat then
    return nil, message, code
  elseif stat.type ~= "file" then
    return nil, path .. " is not a regular file", "EINVAL"
  elseif stat.size > max_bytes then
    return nil, ("%s is larger than %d bytes"):format(path, max_bytes), "EFBIG"
  end
  local fd, content
  fd, message, code = files.open_to_read(path)
  if not fd then
    return nil, message, code
  end
  content, message, code = read_to_end(fd, stat.size)
  uv.fs_close(fd)
  return content, message and ("%s: %s"):format(path, message), code
end

---@param path string a regular file
---@param offset integer
---@param bytes integer
---@return string? part shorter at the end of the file
---@return string? message
function fs.read_part(path, offset, bytes)
  local fd, refusal = files.open_to_read(path)
  if not fd then
    return nil, refusal
  end
  local part, message = uv.fs_read(fd, bytes, offset)
  uv.fs_close(fd)
  return part, message
end

---The end of a regular file, however large that is.
---@param path string
---@param bytes integer
---@return string ending "" if it cannot be read
function fs.read_end(path, bytes)
  local stat = uv.fs_stat(path)
  if not stat or stat.type ~= "file" then
    return ""
  end
  return fs.read_part(path, math.max(0, stat.size - bytes), bytes) or ""
end

---Adds a line to a log that processes share with no lock. If a failed write has left the last
---line torn, this one does not join it.
---@param path string
---@param line string without its newline
---@return true?, string? message, string? code
function fs.log_line(path, line)
  local separator = fs.read_end(path, 1):find("[^\n]") and "\n" or ""
  local options = { private = true, unsynced = true, shared = true }
  return fs.append(path, separator .. line .. "\n", options)
end

---@param folder string
---@return string[] names sorted; none if the folder cannot be listed
function fs.list(folder)
  local names = {}
  local listing = uv.fs_scandir(folder)
  while listing do
    local name = uv.fs_scandir_next(listing)
    if not name then
      break
    end
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---Like `list`, with the whole path of each.
---@param folder string
---@return string[]
function fs.paths_in(folder)
  local paths = fs.list(folder)
  for index, name in ipairs(paths) do
    paths[index] = filepath.join(folder, name)
  end
  return paths
end

---Links are not followed.
---@param folder string
---@param levels integer 1 for its own files alone
---@return string[] paths of regular files
function fs.files_below(folder, levels)
  local found = {}
  local function visit(parent, level)
    for _, path in ipairs(fs.paths_in(parent)) do
      local kind = (uv.fs_lstat(path) or {}).type
      if kind == "file" then
        table.insert(found, path)
      elseif kind == "directory" and level < levels then
        visit(path, level + 1)
      end
    end
  end
  visit(folder, 1)
  return found
end

---Makes a folder and its missing parents.
---@param folder string
---@param options? WriteOptions
---@return true?, string? message, string? code
function fs.make_folder(folder, options)
  if fs.kind(folder) == "directory" then
    return true
  elseif filepath.is_top(folder) then
    return nil, folder .. " cannot be reached; connect that drive", "ENOENT"
  end
  options = options or {}
  local ok, message, code = fs.make_folder(filepath.parent(folder), options)
  if ok then
    ok, message, code = files.mkdir(folder, options.private)
  end
  if not ok and fs.kind(folder) ~= "directory" then -- another process may have got there first
    return nil, message, code
  end
  if options.unsynced then
    return true
  end
  return fs.sync_parent(folder)
end

---Removes a file, or a folder with all it holds. Links are removed, not followed.
---@param path string
---@return true?, string? message, string? code
function fs.remove(path)
  local stat = uv.fs_lstat(path)
  if not stat then
    return true
  elseif stat.type ~= "directory" then
    return fs.unlink(path)
  end
  for _, inner in ipairs(fs.paths_in(path)) do
    fs.remove(inner)
  end
  return fs.rmdir(path)
end

---Removes the temporary files that killed processes left while replacing `target`.
---@param target string
---@return boolean found
function fs.remove_abandoned(target)
  local folder, prefix, found = filepath.parent(target), filepath.name(target) .. ".", false
  for _, name in ipairs(fs.list(folder)) do
    local digits = name:sub(1, #prefix) == prefix
      and name:match("^(%d+)%.[%x-]+%.tmp$", #prefix + 1)
    local pid = digits and math.tointeger(tonumber(digits))
    if pid and select(3, uv.kill(pid, 0)) == "ESRCH" then
      found = fs.unlink(filepath.join(folder, name)) or found
    end
  end
  return found
end

return fs
