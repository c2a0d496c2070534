-- Codex's own store: sessions/<year>/<month>/<day>/rollout-<time>-<thread>.jsonl, or the same name
-- in archived_sessions/. Either may be compressed. A revert leaves a thread's file as it is, and
-- goes on in another, named rollout-<time>-<thread>_<rollout>.jsonl.
local clock = require("base.clock")
local codex_home = require("hosts.codex.home")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local jsonl = require("core.jsonl")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")

---@class Rollout: LogSource
---@field thread string
---@field id string that of the thread, for its first file

local store = {}

local NAME = "^rollout%-%d+%-%d+%-%d+T%d+%-%d+%-%d+%-([%x-]+)_?([%x-]*)%.jsonl(.*)$"
local FORMATS = { [""] = "plain", [".zst"] = "zstd" }
local TWO_DAYS_MS = 2 * 86400000 -- folders go by local time

---Codex's ids are UUIDs of version 7, which begin with their time.
---@param id any
---@return integer? epoch_ms
function store.time_of(id)
  local high, low = tostring(id):match("^(%x%x%x%x%x%x%x%x)%-(%x%x%x%x)%-7")
  return high and tonumber(high .. low, 16)
end

---@param folder string
---@param name string
---@return Rollout?
local function rollout_at(folder, name)
  local thread, id, ending = name:match(NAME)
  if not FORMATS[ending] then
    return nil
  end
  local path = filepath.join(folder, name)
  return { path = path, format = FORMATS[ending], thread = thread, id = id ~= "" and id or thread }
end

---@param path string a rollout's
---@param thread string
---@return string? its own thread, if that was begun after this one
function store.later_thread(path, thread)
  local own = filepath.name(path):match(NAME)
  return store.time_of(own) and store.time_of(thread) and own > thread and own or nil
end

---@param path string a rollout's
---@return string? home of the Codex in whose store it lies
local function home_of(path)
  local folder = filepath.parent(path)
  return folder:match("^(.*)/sessions/%d+/%d+/%d+$") or folder:match("^(.*)/archived_sessions$")
end

---@param home string
---@param since string a date; the folders of earlier days are left out
---@return string[]
local function folders_in(home, since)
  local folders = {}
  for _, year in ipairs(fs.paths_in(home .. "/sessions")) do
    for _, month in ipairs(fs.paths_in(year)) do
      for _, day in ipairs(fs.paths_in(month)) do
        if day:sub(-#"YYYY/MM/DD"):gsub("/", "-") >= since then
          table.insert(folders, day)
        end
      end
    end
  end
  -- Rollouts once lay directly in sessions/.
  return tables.extend(folders, { home .. "/sessions", home .. "/archived_sessions" })
end

---@param folders string[]
---@param id string in the names of those that are wanted; "" for all
---@return table<string, Rollout> by id; a plain file before its compressed copy
local function rollouts_in(folders, id)
  local found = {}
  for _, folder in ipairs(folders) do
    for _, name in ipairs(fs.list(folder)) do
      local rollout = name:find(id, 1, true) and rollout_at(folder, name)
      if rollout then
        found[rollout.id] = found[rollout.id] or rollout
      end
    end
  end
  return found
end

---Looks in the store that holds `path`, or else beside it.
---@param path string a rollout's, which may have been moved or compressed since
---@param id string a thread's or a rollout's
---@return table<string, Rollout> by id
function store.near(path, id)
  local home, began = home_of(path), store.time_of(id)
  local since = began and began < clock.now() and clock.date(began - TWO_DAYS_MS) or ""
  local folders = { filepath.parent(path) }
  return rollouts_in(tables.extend(folders, home and folders_in(home, since) or {}), id)
end

---@param source LogSource
---@return LogSource[] files all of its thread's, oldest first
function store.parts(source)
  local named = rollout_at(filepath.parent(source.path), filepath.name(source.path))
  if not named or source.entry then
    return { source }
  end
  local found = store.near(source.path, named.thread)
  if fs.kind(named.path) then
    found[named.id] = named
  end
  local parts = { found[named.thread] }
  for _, id in ipairs(tables.sorted_keys(found)) do
    if id ~= named.thread then
      table.insert(parts, found[id])
    end
  end
  return parts
end

---@return StoredLog[] one file of each thread, in every project
function store.stored()
  local found, seen = rollouts_in(folders_in(codex_home.folder(), ""), ""), {}
  return tables.filter_map(tables.sorted_keys(found), function(id)
    local is_first = not seen[found[id].thread]
    seen[found[id].thread] = true
    return is_first and found[id] or nil
  end)
end

---A thread's name is kept in an index, where the last line for it counts.
---@param source LogSource
---@param header SessionHeader
---@return string?
function store.title(source, header)
  local home = home_of(source.path)
  local index <close> = home
    and jsonl.open(home .. "/session_index.jsonl", {
      keys = { type = { "id" } },
      types = { header.id },
    })
  if not index then
    return nil
  end
  local name
  for line in index.next, index do
    name = table_or_empty(json.decode(line)).thread_name
  end
  return type(name) == "string" and name ~= "" and name or nil
end

return store
