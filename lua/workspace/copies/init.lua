-- Copies of files that a call is about to destroy, for `watchkeep recover`. All of this blocks.
local filepath = require("base.filepath")
local fs = require("base.fs")
local holders = require("place.holders")
local shelf = require("workspace.copies.shelf")
local stat = require("core.stat")
local tuning = require("policy.tuning")
local uv = require("luv")

local copies = {}

local PERMISSION_BITS = tonumber("777", 8)

---With the links above it resolved, but not one that it is itself.
---@param path string
---@return string
function copies.place_of(path)
  if uv.fs_readlink(path) then
    return fs.in_real_folder(path)
  end
  return fs.real_path(path)
end

---@param project Project
---@param path string
---@return Holder
local function holder_of(project, path)
  if filepath.within(path, project.root) then
    return holders.at(project.root)
  end
  return holders.of(filepath.parent(path), project.root)[1]
end

---@param path string
---@param max_bytes integer
---@return string? content
---@return integer|string mode_or_message
local function read_original(path, max_bytes)
  local found, problem = uv.fs_lstat(path)
  if not found or found.type ~= "file" then
    return nil, problem or "it is not a regular file"
  end
  local content, message, code = stat.read(path, max_bytes)
  if not content then
    return nil, code == "EFBIG" and "it is larger than limits/copies.lua allows" or message
  end
  return content, found.mode & PERMISSION_BITS
end

---Call it before what may destroy the files, and `settle` afterwards. It does not sync.
---@param project Project
---@param paths string[] if the limits have no room for all, the first are taken
---@param by { host: string?, session: string? }
---@return table<string, string> ids by path; none for a file that could not be kept
---@return table<string, string> problems why not, likewise
function copies.take(project, paths, by)
  local limits = tuning.copies(project)
  local ids, problems, taken, serials = {}, {}, {}, {}
  local places_left, bytes_left = limits.count, limits.total_mib * shelf.MIB
  ---@param path string
  ---@return string? id, string? problem
  local function take_one(path)
    if places_left == 0 then
      return nil, "limits/copies.lua allows no more copies"
    end
    local content, mode = read_original(path, math.min(limits.file_mib * shelf.MIB, bytes_left))
    if not content then
      return nil, tostring(mode)
    end
    places_left, bytes_left = places_left - 1, bytes_left - #content
    local holder = holder_of(project, path)
    local folder = shelf.of(holder)
    serials[folder] = serials[folder] and serials[folder] + 1 or shelf.next_serial(folder)
    local facts = { path = path, mode = mode, host = by.host, session = by.session }
    return shelf.put(holder, serials[folder], facts, content)
  end
  for _, path in ipairs(paths) do
    if not ids[path] then
      ids[path], problems[path] = take_one(copies.place_of(path))
    end
  end
  for _, file in pairs(ids) do
    taken[file] = true
  end
  for folder in pairs(serials) do
    shelf.prune_taken(folder, limits, taken)
  end
  return ids, problems
end

---@param project Project
---@param kept_ids string[] of copies whose originals were destroyed; they are made durable
---@param dropped_ids string[]
---@param minor_ids? string[] kept too, but only in the room that the others leave
---@return table<string, string> problems by the id of each that could not be made durable
function copies.settle(project, kept_ids, dropped_ids, minor_ids)
  local kept, folders, problems = {}, {}, {}
  for _, id in ipairs(dropped_ids) do
    fs.unlink(id)
  end
  for state, ids in pairs({ kept = kept_ids, minor = minor_ids }) do
    for _, id in ipairs(ids) do
      local file, problem = shelf.keep(id, state)
      if file then
        kept[file], folders[filepath.parent(file)] = state == "kept", true
      end
      problems[id] = problem
    end
  end
  for folder in pairs(folders) do
    holders.sync_folder(folder)
    shelf.prune_settled(folder, tuning.copies(project), kept)
  end
  return problems
end

---Lets old copies go, in a project where no new one has come to push them out.
---@param project Project
function copies.expire(project)
  for _, holder in ipairs({ holders.at(project.root), holders.elsewhere() }) do
    shelf.prune_taken(shelf.of(holder), tuning.copies(project), {})
    shelf.prune_settled(shelf.of(holder), tuning.copies(project), {})
  end
end

return copies
