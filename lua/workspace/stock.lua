-- Taking stock: finds what has changed since the last time, and has it put down to its author.
-- It is done whenever a call starts or ends, so every change falls within one set of running calls.
local authorship = require("workspace.authorship")
local inspection = require("workspace.reads.inspection")
local stat = require("core.stat")
local tables = require("base.tables")

---@class StockOptions
---@field thorough? boolean stat every read file, whatever the watcher says
---@field named? table<string, any> by path, files to stat in any case
---@field only_named? boolean the other read files can wait, as the set of running commands stays the same
---@field remote_until? number monotonic; without it remote files are left out

---@alias Stock table<string, { action: ChangeAction, state: Snapshot? }> the read files that are news, by path

local stock = {}

---The files that running commands name are looked at directly: the watcher may not cover them.
---@param tracker Tracker
---@param transitions Transition[] gets those that it lacks
local function add_named(tracker, transitions)
  local reads, listed = tracker.reads, {}
  for _, change in ipairs(transitions) do
    listed[change.path] = true
  end
  for _, call in ipairs(tracker.calls.commands) do
    for path, before in pairs(call.versions) do
      local name, version = reads:name_of(path), stat.version(path)
      local is_known = listed[path] or tracker:follows(name)
      if version ~= nil and version ~= before and not is_known then
        local action = authorship.action(before ~= false, version ~= false)
        table.insert(transitions, { path = path, name = name, action = action })
        listed[path] = true
      end
      call.versions[path] = version
    end
  end
end

---@async
---@param tracker Tracker
---@param settings Settings
---@param options StockOptions
---@return Stock
function stock.take(tracker, settings, options)
  local reads, found, of_reads, is_examined = tracker.reads, {}, {}, {}
  ---@param file ReadFile?
  ---@param version FileVersion?
  local function examine(file, version)
    if file and not is_examined[file] then
      is_examined[file] = true
      local state = inspection.examine(file, version)
      of_reads[#of_reads + 1] = authorship.transition_of(file, state)
      if reads.files[file.path] == file then
        found[file.path] = { state = state }
        reads.suspects:doubt(file.name)
      end
    end
  end
  ---@param file ReadFile?
  local function examine_directly(file)
    if file and not is_examined[file] then
      local version = stat.version(file.path)
      examine(inspection.is_suspect(file, version) and file or nil, version)
    end
  end

  if not options.only_named then
    inspection.each_suspect(tracker, settings, options, examine)
  end
  for _, file in ipairs(tracker.drafts:all()) do
    examine_directly(file)
  end
  for path in pairs(options.named or {}) do
    examine_directly(reads.files[path])
  end
  local transitions = authorship.unread_changes(tracker)
  add_named(tracker, transitions)
  authorship.settle(tracker, tables.extend(of_reads, transitions))
  for path, examined in pairs(found) do
    local file = reads.files[path]
    examined.action = file
      and inspection.judge(reads, file, examined.state, tracker.pending.events[file.name])
    if not examined.action then
      found[path] = nil
    end
  end
  return found
end

return stock
