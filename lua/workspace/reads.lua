-- The files that one session has read or written, each with what it was told and what it has seen.
local filepath = require("base.filepath")
local fs = require("base.fs")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")
local true_name = require("base.true_name")
local versions = require("workspace.versions")

---A new observation replaces the whole entry, so that an older receipt cannot undo it.
---@class ReadFile
---@field path string absolute with links resolved, or as a remote provider names it
---@field name string what a notice calls it
---@field remote? boolean
---@field known? Snapshot what the session was told; absent after a write whose result it never got
---@field seen? Snapshot what it has seen, while that is less than it was told
---@field latest? Snapshot how the file was when stock was last taken, while that is still to be told
---@field during? CommandLabel all of that change came while the session's commands ran
---@field left? string[] digests of what it had seen before its own git moves, which a merge may bring back
---@field was_shown? boolean of a glimpse: the model gets all of it
---@field existed? boolean at the last confirmed read or write, whatever has been told since
---@field secret? boolean a secrets file: only a digest is kept of it, and it gets no diff
---@field order integer higher for those read later
---@field unverified? boolean the session was told that it cannot be examined
---@field renamed? boolean its path still opens it, but the disk now spells that otherwise

---@class Observation
---@field path string
---@field alias? string the path that was asked for, if the host has resolved links in it
---@field version? string
---@field absent? boolean
---@field remote? boolean
---@field wrote? boolean
---@field partial? boolean the tool gave only a part of the file
---@field provisional? boolean its tool call is not in the host's log yet

---@class Reads
---@field files table<string, ReadFile> by path
---@field named table<string, ReadFile> the same, by name
---@field drafted table<string, true> the names of the files among `drafts`
---@field suspects Suspects
---@field private edition integer
---@field private unsaved table<string, true> paths
---@field private root string
---@field private provisional table<string, { file: ReadFile, wrote: boolean? }>
---@field private glimpses table<string, ReadFile> what this step's commands read, by path
---@field private remote table<string, true> the paths of those that are
---@field private holders table<string, true> the paths of those that may hold content
---@field private new_bytes integer
local Reads = {}
Reads.__index = Reads

-- Beyond this much content, the files read longest ago keep only a digest, and get no diff.
local KEPT_BYTES = 8 * 1024 * 1024

---@param root string
---@param suspects Suspects
---@return Reads
function Reads.new(root, suspects)
  return setmetatable({
    root = root,
    suspects = suspects,
    remote = {},
    holders = {},
    files = {},
    named = {},
    drafted = {},
    provisional = {},
    glimpses = {},
    unsaved = {},
    edition = 0,
    new_bytes = 0,
  }, Reads)
end

---@param path string
---@return string name from the root, or absolute if it is outside
function Reads:name_of(path)
  local relative = filepath.within(path, self.root)
  return relative ~= "" and relative or path
end

---A file that was once a secrets file stays one.
---@param file ReadFile
---@param state Snapshot?
---@return Snapshot? state without a secrets file's content
local function withholding(file, state)
  if not (state and state.content) then
    return state
  elseif secret_files.is_key(state.content) then
    file.secret = true
  end
  return file.secret and snapshot.without_content(state) or state
end

---@param observation Observation
---@return boolean
local function is_of_secrets(observation)
  local test = observation.remote and secret_files.is_secrets_name or secret_files.leads_to_secrets
  return test(observation.path) or (observation.alias ~= nil and test(observation.alias))
end

---@private
function Reads:shed_content()
  local files, bytes = {}, 0
  for path in pairs(self.holders) do
    files[#files + 1] = self.files[path]
  end
  table.sort(files, function(a, b)
    return a.order > b.order
  end)
  self.holders, self.new_bytes = {}, 0
  for _, file in ipairs(files) do
    for key, state in pairs({ known = file.known, seen = file.seen }) do
      bytes = bytes + #(state.content or "")
      if state.content and bytes > KEPT_BYTES then
        file[key] = snapshot.without_content(state)
      elseif state.content then
        self.holders[file.path] = true
      end
    end
  end
end

---@param file ReadFile
---@param state Snapshot?
function Reads:remember(file, state)
  state = withholding(file, state)
  file.known, file.unverified = state, nil
  for key, other in pairs({ seen = file.seen, latest = file.latest }) do
    if state and snapshot.same(other, state) then
      file[key] = nil
    end
  end
  self.edition, self.unsaved[file.path] = self.edition + 1, true
  self.holders[file.path] = true
  self.suspects:doubt(file.name)
  self.new_bytes = self.new_bytes + #(state and state.content or "")
  if self.new_bytes > KEPT_BYTES // 4 then
    self:shed_content()
  end
end

---@param source SavedFile|ReadFile
function Reads:add(source)
  local path, earlier = source.path, self.files[source.path]
  local name = self:name_of(path)
  local file = { path = path, name = name, remote = source.remote, order = self.edition }
  if source.secret or (earlier and earlier.secret) or secret_files.is_secrets_name(path) then
    file.secret = true
  end
  self.files[path], self.named[name], file.existed = file, file, source.existed
  file.seen, file.latest = withholding(file, source.seen), withholding(file, source.latest)
  file.left = source.left or earlier and earlier.left
  file.during, self.remote[path] = source.during, source.remote or nil
  if source.remote then
    self.suspects:remove(name)
  else
    self.suspects:add(name)
  end
  self:remember(file, source.known)
end

---The session has changed the file itself.
---@param file ReadFile or a draft of one
---@param state Snapshot what it made
---@param known Snapshot?
---@param seen Snapshot?
function Reads:rework(file, state, known, seen)
  local is_told = known ~= nil and snapshot.same(known, state)
  local changed = self.files[file.path] == file and tables.merge(file) or file
  changed.known, changed.seen, changed.latest = known, seen, not is_told and state or nil
  changed.existed = state.version ~= false
  if changed ~= file then
    self:add(changed)
  end
end

---The session has been told of a change.
---@param file ReadFile
---@param state Snapshot
---@param was_shown boolean? the whole diff from what it knew, so that it has seen as much as before
function Reads:tell(file, state, was_shown)
  if not state.version then
    file.seen = nil
  elseif not was_shown then
    file.seen = file.seen or file.known or snapshot.NOTHING
  end
  self:remember(file, state)
end

---@param everything boolean
---@return ReadFile[] files copies of those that have changed since `mark_saved`, oldest first
---@return string[] forgotten
function Reads:to_save(everything)
  local files, forgotten = {}, {}
  for path in pairs(everything and self.files or self.unsaved) do
    local file = self.files[path]
    if file then
      files[#files + 1] = tables.merge(file)
      files[#files].latest = nil
    else
      table.insert(forgotten, path)
    end
  end
  table.sort(files, function(a, b)
    return a.order < b.order
  end)
  return files, forgotten
end

function Reads:mark_saved()
  self.unsaved = {}
end

---The content counts as seen only if the file still has the version that was observed.
---@private
---@param path string
---@param observation Observation
---@return Snapshot?
function Reads:snapshot_of(path, observation)
  local version = observation.version
  if observation.absent or observation.remote then
    return { version = not observation.absent and version or false }
  end
  local known = self.files[path] and self.files[path].known
  local now = snapshot.take(path)
  if not version or now and now.version == version then
    return now
  end
  return known and known.version == version and known or { version = version }
end

---@param path string
---@param observation Observation
---@return string
local function key_of(path, observation)
  return path .. "\0" .. (observation.version or "")
end

---What an observation would make known. It counts for nothing until it is confirmed.
---@param path string as a ReadFile has it
---@param observation Observation
---@return ReadFile draft
---@return boolean is_new
function Reads:draft(path, observation)
  local key, name = key_of(path, observation), self:name_of(path)
  local earlier = (observation.version or observation.absent) and self.provisional[key]
  local file = earlier and earlier.file
    or {
      path = path,
      name = name,
      remote = observation.remote or nil,
      known = self:snapshot_of(path, observation),
    }
  file.secret = file.secret or is_of_secrets(observation)
  self.provisional[key] = { file = file, wrote = observation.wrote or earlier and earlier.wrote }
  self.drafted[name] = true
  return file, not earlier
end

---@param draft ReadFile
---@param observation Observation
function Reads:confirm(draft, observation)
  self.provisional[key_of(draft.path, observation)], self.glimpses[draft.path] = nil, nil
  draft.existed = draft.known and draft.known.version ~= false
  self:add(draft)
end

---A command is about to read the file. The model gets the output only with its next request.
---@param path string with links resolved
---@param alias string as the command has it
---@return ReadFile? draft nil if the file cannot be read, or an earlier command has shown it
function Reads:glimpse(path, alias)
  local earlier, known = self.glimpses[path], snapshot.take(path)
  if not (known and known.version) or earlier and earlier.was_shown then
    return nil
  end
  local file = { path = path, name = self:name_of(path), known = known, existed = true }
  file.secret = is_of_secrets({ path = path, alias = alias })
  self.glimpses[path], self.drafted[file.name] = file, true
  return file
end

---@return ReadFile[] drafts the local files of provisional observations, and glimpses
function Reads:drafts()
  local files = {}
  for _, entry in pairs(self.provisional) do
    files[#files + 1] = not entry.file.remote and entry.file or nil
  end
  for _, file in pairs(self.glimpses) do
    table.insert(files, file)
  end
  return files
end

---A part of a file is enough to follow it by, but hides no change that is still to be told.
---@private
function Reads:adopt_glimpses()
  for path, file in pairs(self.glimpses) do
    if file.was_shown then
      file.seen = file.seen ~= snapshot.NOTHING and file.seen or nil
    end
    if file.was_shown or not self.files[path] then
      self:add(file)
    end
  end
  self.glimpses = {}
end

---Observations that were never confirmed set no baseline, but their files are checked from now on.
---@param events table<string, Event>
function Reads:adopt_unconfirmed(events)
  if not next(self.drafted) then
    return
  end
  local adopted = {}
  for _, entry in pairs(self.provisional) do
    local file = entry.file
    if not self.files[file.path] then
      local changed = entry.wrote
        or events[filepath.within(file.path, self.root)]
        or adopted[file.path]
      file.known = not changed and file.known and snapshot.without_content(file.known) or nil
      file.latest = nil
      adopted[file.path] = file
    end
  end
  self.provisional, self.drafted = {}, {}
  for _, file in pairs(adopted) do
    self:add(file)
  end
  self:adopt_glimpses()
end

---A file goes by the disk's spelling, as it does in the watcher's changes. One that was looked for
---before it existed takes that spelling on. For any other, a new spelling is a rename.
---@private
---@param file ReadFile a local one
---@param exists boolean
---@return ReadFile? file nil if there is no more to tell under its name
function Reads:follow_spelling(file, exists)
  local path = exists and true_name.of(file.path) or file.path
  local was_there = file.existed or file.renamed
  file.renamed = path ~= file.path or nil
  local is_known_absent = file.known and file.known.version == false
  if not (file.renamed and is_known_absent) then
    return file
  end
  self.files[file.path], self.named[file.name] = nil, nil
  self.suspects:remove(file.name)
  self.unsaved[file.path] = true
  if was_there or self.files[path] then
    return nil
  end
  self:add(tables.merge(file, { path = path }))
  return self.files[path]
end

---@param file ReadFile
---@param version FileVersion?
---@return boolean
function Reads.is_suspect(file, version)
  local known = file.known
  return not known
    or known.version ~= version
    or file.latest ~= nil
    or known.fresh
    or file.unverified
    or file.renamed
    or false
end

---@private
---@param file ReadFile a local one
---@param version FileVersion? as just found
---@param pending Pending
---@return ReadFile? file if it may differ from what the session knows
function Reads:sift(file, version, pending)
  local is_suspect = Reads.is_suspect(file, version)
  -- A rename may leave the version as it was.
  if true_name.CAN_DIFFER and version ~= nil and (is_suspect or pending.events[file.name]) then
    local spelt = self:follow_spelling(file, version ~= false)
    return spelt and Reads.is_suspect(spelt, version) and spelt or nil
  elseif version and not is_suspect then
    self.suspects:clear(file.name, version)
  end
  return is_suspect and file or nil
end

---Calls `visit` for each file that may differ from what the session knows, the local ones first.
---@async
---@param tracker Tracker
---@param settings Settings
---@param options StockOptions
---@param visit fun(file: ReadFile, version: FileVersion?)
function Reads:each_suspect(tracker, settings, options, visit)
  local deadline, paths = options.remote_until, {}
  local far = deadline and tables.sorted_keys(self.remote) or {}
  local found_far = deadline and versions.of_remote(tracker.session, far, settings, deadline) or {}
  for index, name in ipairs(self.suspects:choose(tracker.pending, options.thorough)) do
    paths[index] = self.named[name].path
  end
  local found, suspects = versions.of_local(self, paths, settings), {}
  for index, path in ipairs(paths) do
    local file = self.files[path] --[[@as ReadFile?]] -- another check may have respelt it
    file = file and self:sift(file, found[index], tracker.pending)
    if file then
      suspects[file.path] = index
    end
  end
  for _, path in ipairs(tables.sorted_keys(suspects)) do
    visit(self.files[path], found[suspects[path]])
  end
  for index, path in ipairs(far) do
    if self.files[path] and Reads.is_suspect(self.files[path], found_far[index]) then
      visit(self.files[path], found_far[index])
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

---@param file ReadFile
---@param version FileVersion? as just found
---@return Snapshot? state nil if the file cannot be examined
function Reads.examine(file, version)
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
  return withholding(file, state)
end

---A file whose content is as the session knows it takes on its new version.
---@param file ReadFile
---@param state Snapshot? as just examined
---@param event Event? the watcher's, if it has one
---@return ChangeAction? action nil if there is nothing to tell
function Reads:judge(file, state, event)
  local known = file.known
  if not state then
    return not file.unverified and "unverified" or nil
  elseif known and snapshot.same(known, state) then
    self:remember(file, known.digest and snapshot.without_content(state) or state)
    return nil
  elseif not state.version then
    return "deleted"
  end
  return was_absent(file, event) and "created" or "modified"
end

return Reads
