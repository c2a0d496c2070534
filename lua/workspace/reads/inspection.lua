-- Holds read files against the disk.
local Reads = require("workspace.reads")
local fs = require("base.fs")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")
local true_name = require("base.true_name")
local versions = require("workspace.reads.versions")

local inspection = {}

---A file goes by the disk's spelling, as it does in the watcher's changes. One that was looked for
---before it existed takes that spelling on. For any other, a new spelling is a rename.
---@param reads Reads
---@param file ReadFile a local one
---@param exists boolean
---@return ReadFile? file nil if there is no more to tell under its name
local function follow_spelling(reads, file, exists)
  local path = exists and true_name.of(file.path) or file.path
  local was_there = file.existed or file.renamed
  file.renamed = path ~= file.path or nil
  local is_known_absent = file.known and file.known.version == false
  if not (file.renamed and is_known_absent) then
    return file
  end
  reads:remove(file)
  if was_there or reads.files[path] then
    return nil
  end
  reads:add(tables.merge(file, { path = path }))
  return reads.files[path]
end

---@param file ReadFile
---@param version FileVersion?
---@return boolean
function inspection.is_suspect(file, version)
  local known = file.known
  return not known
    or known.version ~= version
    or file.latest ~= nil
    or known.fresh
    or file.unverified
    or file.renamed
    or false
end

---@param reads Reads
---@param file ReadFile a local one
---@param version FileVersion? as just found
---@param pending Pending
---@return ReadFile? file if it may differ from what the session knows
local function sift(reads, file, version, pending)
  local is_suspect = inspection.is_suspect(file, version)
  -- A rename may leave the version as it was.
  if true_name.CAN_DIFFER and version ~= nil and (is_suspect or pending.events[file.name]) then
    local spelt = follow_spelling(reads, file, version ~= false)
    return spelt and inspection.is_suspect(spelt, version) and spelt or nil
  elseif version and not is_suspect then
    reads.suspects:clear(file.name, version)
  end
  return is_suspect and file or nil
end

---Calls `visit` for each file that may differ from what the session knows, the local ones first.
---@async
---@param tracker Tracker
---@param settings Settings
---@param options StockOptions
---@param visit fun(file: ReadFile, version: FileVersion?)
function inspection.each_suspect(tracker, settings, options, visit)
  local reads, deadline, paths = tracker.reads, options.remote_until, {}
  local far = deadline and tables.sorted_keys(reads.remote) or {}
  local found_far = deadline and versions.of_remote(tracker.session, far, settings, deadline) or {}
  for index, name in ipairs(reads.suspects:choose(tracker.pending, options.thorough)) do
    paths[index] = reads.named[name].path
  end
  local found, suspects = versions.of_local(reads, paths, settings), {}
  for index, path in ipairs(paths) do
    local file = reads.files[path] --[[@as ReadFile?]] -- another check may have respelt it
    file = file and sift(reads, file, found[index], tracker.pending)
    if file then
      suspects[file.path] = index
    end
  end
  for _, path in ipairs(tables.sorted_keys(suspects)) do
    visit(reads.files[path], found[suspects[path]])
  end
  for index, path in ipairs(far) do
    if reads.files[path] and inspection.is_suspect(reads.files[path], found_far[index]) then
      visit(reads.files[path], found_far[index])
    end
  end
end

---@param file ReadFile
---@param event Event?
---@return boolean
local function was_absent(file, event)
  if file.existed ~= nil then
    return not file.existed
  elseif file.known then
    return not file.known.version
  end
  return event ~= nil and not event.existed
end

---@param file ReadFile|{ path: string, secret: boolean? }
---@param version FileVersion? as just found
---@return Snapshot? state nil if the file cannot be examined
function inspection.examine(file, version)
  local latest, state = file.latest, nil
  if file.renamed then
    state = { version = false }
  elseif latest and latest.version == version and not latest.fresh then
    return latest
  elseif version ~= nil then
    state = file.remote and { version = version } or snapshot.take(file.path)
  end
  if state and state.content and fs.realpath(file.path) ~= file.path then
    state = snapshot.without_content(state) -- now a link, to what the session never asked for
    file.secret = file.secret or secret_files.leads_to_secrets(file.path)
  end
  return Reads.withholding(file, state)
end

---A file whose content is as the session knows it takes on its new version.
---@param reads Reads
---@param file ReadFile
---@param state Snapshot? as just examined
---@param event Event? the watcher's, if it has one
---@return ChangeAction? action nil if there is nothing to tell
function inspection.judge(reads, file, state, event)
  local known = file.known
  if not state then
    return not file.unverified and "unverified" or nil
  elseif known and snapshot.same(known, state) then
    reads:remember(file, known.digest and snapshot.without_content(state) or state)
    return nil
  elseif not state.version then
    return "deleted"
  end
  return was_absent(file, event) and "created" or "modified"
end

return inspection
