-- The project paths that entries cite, so that an entry can be flagged once its path is gone.
local filepath = require("base.filepath")
local tables = require("base.tables")
local true_name = require("base.true_name")
local uv = require("luv")

---@alias CitedPaths table<string, string[]> by entry id, those that have been seen to exist

---@class StaleEntry
---@field id string
---@field path string

local citations = {}

local MAX_PATH_BYTES = 1024

---@param project Project
---@param path string relative
---@return boolean
local function exists(project, path)
  return uv.fs_lstat(project.root .. "/" .. path) ~= nil
end

---A path that only this volume's folding finds would be gone on a teammate's Linux.
---@param project Project
---@param path string relative
---@return boolean
local function exists_as_spelt(project, path)
  local whole = filepath.normalise(filepath.join(project.root, path))
  return exists(project, path) and true_name.of(whole) == whole
end

---@param project Project
---@param said string
---@return table<string, true> paths whatever could be one, relative to the root
local function candidates(project, said)
  local found = {}
  ---@param word string
  local function consider(word)
    word = filepath.native(word)
    local path = (filepath.within(word, project.root) or word):gsub("^%./", "")
    local leaves = path:find("^~") or not filepath.stays_inside(path)
    if #path <= MAX_PATH_BYTES and path:find("[^./]") and not leaves then
      found[path] = true
    end
  end
  for quoted in said:gmatch("`([^`\n]*)`") do
    consider(quoted)
  end
  for word in said:gmatch("[%w_@./-]+") do
    word = word:match("^.*[^.]") or ""
    if word:find("[./]") then
      consider(word)
    end
  end
  return found
end

---@param paths CitedPaths as a journal record has them, so of any shape
---@param id string
---@return any[]
local function recorded(paths, id)
  return type(paths[id]) == "table" and paths[id] or {}
end

---@param project Project
---@param entries Entry[]
---@param earlier CitedPaths
---@return CitedPaths
function citations.record(project, entries, earlier)
  local paths = {}
  for _, entry in ipairs(entries) do
    local existed = tables.set(recorded(earlier, entry.id))
    local cited = tables.filter(tables.sorted_keys(candidates(project, entry.text)), function(path)
      return existed[path] or exists_as_spelt(project, path)
    end)
    paths[entry.id] = cited[1] and cited
  end
  return paths
end

---@param project Project
---@param entries Entry[]
---@param paths CitedPaths
---@return StaleEntry[]
function citations.stale(project, entries, paths)
  local stale = {}
  for _, entry in ipairs(entries) do
    local cited ---@type table<string, true>?
    for _, path in ipairs(recorded(paths, entry.id)) do
      -- A journal from elsewhere could list any text here, and a pass is shown these.
      cited = cited or candidates(project, entry.text)
      if cited[path] and not exists(project, path) then
        table.insert(stale, { id = entry.id, path = path })
      end
    end
  end
  return stale
end

return citations
