-- The record's changes to a file, or to all in a folder. It reads whole records, so it blocks.
local Index = require("workspace.record.index")
local filepath = require("base.filepath")
local history = require("workspace.record.history")
local holders = require("place.holders")
local tables = require("base.tables")

---@param a RecordEntry
---@param b RecordEntry
---@return boolean
local function is_newer(a, b)
  if a.time ~= b.time then
    return a.time > b.time
  elseif a.path ~= b.path then
    return a.path < b.path
  end
  return a.order > b.order
end

---@param scope string with links resolved
---@return RecordEntry[] changes newest first
return function(scope)
  local by_path, changes = {}, {}
  for _, holder in ipairs(holders.around(scope)) do
    local index = Index.new(holder)
    index:refresh()
    for path in pairs(index:paths()) do
      if filepath.within(path, scope) then
        by_path[path] = tables.extend(by_path[path] or {}, index:entries_of(path, math.maxinteger))
      end
    end
  end
  for _, entries in pairs(by_path) do
    tables.extend(changes, history.of(entries, "time"))
  end
  table.sort(changes, is_newer)
  return changes
end
