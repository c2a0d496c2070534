-- Names the files of a project's search index, and removes those that are outdated. Each version
-- of the engine has an index of its own, since several may serve one project.
local clock = require("base.clock")
local digest = require("core.digest")
local fs = require("base.fs")
local tables = require("base.tables")
local text = require("base.text")
local user = require("place.user")
local uv = require("luv")

local index_files = {}

local OTHERS_KEPT = 2
local UNUSED_MS = 7 * 24 * 60 * 60 * 1000
local ENDINGS = { "-wal", "-shm", "-journal", "" }

-- Release 1.0.0 deletes every index that lies beside its own, so later ones lie one folder down.
local SUBFOLDER = "/indexes"

---@param source string
---@return string
local function short_digest(source)
  return digest.sha256(source):sub(1, 16)
end

---@param cache_dir string
---@param maker string what tells this version's index from another's
---@param patterns string what tells the team's redaction patterns from others
---@return string
function index_files.path(cache_dir, maker, patterns)
  local name = ("search-%s-%s.db"):format(short_digest(maker), short_digest(patterns))
  return cache_dir .. SUBFOLDER .. "/" .. name
end

---@param cache_dir string
---@param own string? the path of one to leave out
---@return { path: string, unused_ms: number }[] indexes the last used first
local function others(cache_dir, own)
  local used = {}
  for _, folder in ipairs({ cache_dir, cache_dir .. SUBFOLDER }) do
    for _, name in ipairs(fs.list(folder)) do
      local index = name:match("^search%-.*%.db")
      local path = index and folder .. "/" .. index
      if path and path ~= own then
        used[path] = math.max(used[path] or 0, fs.modified_at(folder .. "/" .. name) or 0)
      end
    end
  end
  local found = tables.filter_map(tables.sorted_keys(used), function(path)
    return { path = path, unused_ms = math.abs(clock.now() - used[path]) }
  end)
  table.sort(found, function(a, b)
    return a.unused_ms < b.unused_ms
  end)
  return found
end

---@param path string
function index_files.remove(path)
  for _, ending in ipairs(ENDINGS) do
    fs.remove(path .. ending)
  end
end

---@return string[] paths of the indexes of all of the user's projects
function index_files.all()
  local paths = {}
  for _, cache_dir in ipairs(fs.paths_in(user.project_caches())) do
    for _, index in ipairs(others(cache_dir)) do
      table.insert(paths, index.path)
    end
  end
  return paths
end

---For when they hold text that must go: this version cannot edit another's index.
---@param cache_dir string
---@param own string
function index_files.remove_others(cache_dir, own)
  for _, other in ipairs(others(cache_dir, own)) do
    index_files.remove(other.path)
  end
end

---An index that no version uses is never told of an erased session, so it must not stay for long.
---@param cache_dir string
---@param own string?
function index_files.remove_unused(cache_dir, own)
  local kept = own and OTHERS_KEPT or OTHERS_KEPT + 1
  for rank, other in ipairs(others(cache_dir, own)) do
    if rank > kept or other.unused_ms > UNUSED_MS then
      index_files.remove(other.path)
    end
  end
end

---For the projects that nobody searches any more.
function index_files.sweep()
  for _, cache_dir in ipairs(fs.paths_in(user.project_caches())) do
    index_files.remove_unused(cache_dir)
  end
end

---Removes all others if this version has one that was made with other redaction patterns.
---@param cache_dir string
---@param own string
function index_files.remove_if_patterns_changed(cache_dir, own)
  for _, other in ipairs(others(cache_dir, own)) do
    if text.starts_with(other.path, own:match("^.*%-")) then
      return index_files.remove_others(cache_dir, own)
    end
  end
end

---@param cache_dir string
---@param own string
function index_files.mark_used(cache_dir, own)
  local seconds = clock.now() / 1000
  uv.fs_utime(own, seconds, seconds)
  uv.fs_utime(cache_dir, seconds, seconds)
end

return index_files
