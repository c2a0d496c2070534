-- The files that one session has read or written, each with what it last saw or was told of it.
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
---@field known? Snapshot absent after a write whose result the session never got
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
---@field provisional? boolean its tool call is not in the host's log yet

---@class Reads
---@field files table<string, ReadFile> by path
---@field named table<string, ReadFile> the same, by name
---@field edition integer rises whenever there is something new to save
---@field private root string
---@field private provisional table<string, { file: ReadFile, wrote: boolean? }>
---@field private lists? { here: string[], remote: string[] }
---@field private new_bytes integer
local Reads = {}
Reads.__index = Reads

-- Beyond this much content, the files read longest ago keep only a digest, and get no diff.
local KEPT_BYTES = 8 * 1024 * 1024

---@param root string
---@return Reads
function Reads.new(root)
  return setmetatable(
    { root = root, files = {}, named = {}, provisional = {}, edition = 0, new_bytes = 0 },
    Reads
  )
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

---@return ReadFile[]
function Reads:oldest_first()
  local files = {}
  for _, file in pairs(self.files) do
    table.insert(files, file)
  end
  table.sort(files, function(a, b)
    return a.order < b.order
  end)
  return files
end

---@private
function Reads:shed_content()
  local files, bytes = self:oldest_first(), 0
  for index = #files, 1, -1 do
    local known = files[index].known
    if known and known.content then
      bytes = bytes + #known.content
      if bytes > KEPT_BYTES then
        files[index].known = snapshot.without_content(known)
      end
    end
  end
  self.new_bytes = 0
end

---@param file ReadFile
---@param state Snapshot?
function Reads:remember(file, state)
  state = withholding(file, state)
  file.known, file.unverified = state, nil
  self.edition = self.edition + 1
  self.new_bytes = self.new_bytes + #(state and state.content or "")
  if self.new_bytes > KEPT_BYTES // 4 then
    self:shed_content()
  end
end

---@param source SavedFile|ReadFile
function Reads:add(source)
  local path, earlier = source.path, self.files[source.path]
  local relative = filepath.within(path, self.root)
  if not earlier or earlier.remote ~= source.remote then
    self.lists = nil
  end
  local name = relative ~= "" and relative or path
  local file = { path = path, name = name, remote = source.remote, order = self.edition }
  if source.secret or (earlier and earlier.secret) or secret_files.is_secrets_name(path) then
    file.secret = true
  end
  self.files[path], self.named[name], file.existed = file, file, source.existed
  self:remember(file, source.known)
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

---@param observation Observation
---@return ReadFile? file unless the observation is provisional
function Reads:observe(observation)
  local path = observation.remote and observation.path or fs.real_path(observation.path)
  local key = path .. "\0" .. (observation.version or "")
  local earlier = (observation.version or observation.absent) and self.provisional[key]
  local file = earlier and earlier.file
    or {
      path = path,
      remote = observation.remote or nil,
      known = self:snapshot_of(path, observation),
    }
  file.secret = file.secret or is_of_secrets(observation)
  if observation.provisional then
    self.provisional[key] = { file = file, wrote = observation.wrote or earlier and earlier.wrote }
    return nil
  end
  self.provisional[key], file.existed = nil, file.known and file.known.version ~= false
  self:add(file)
  return self.files[path]
end

---Observations that were never confirmed set no baseline, but their files are checked from now on.
---@param events table<string, Event>
function Reads:adopt_unconfirmed(events)
  if not next(self.provisional) then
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
      adopted[file.path] = file
    end
  end
  self.provisional = {}
  for _, file in pairs(adopted) do
    self:add(file)
  end
end

---@private
---@return { here: string[], remote: string[] }
function Reads:paths()
  if not self.lists then
    self.lists = { here = {}, remote = {} }
    for _, path in ipairs(tables.sorted_keys(self.files)) do
      table.insert(self.files[path].remote and self.lists.remote or self.lists.here, path)
    end
  end
  return self.lists
end

---With those whose observation is still provisional.
---@return string[] paths
function Reads:all_local()
  local paths = tables.extend({}, self:paths().here)
  for _, entry in pairs(self.provisional) do
    if not entry.file.remote then
      table.insert(paths, entry.file.path)
    end
  end
  return paths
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
  self.files[file.path], self.named[file.name], self.lists = nil, nil, nil
  self.edition = self.edition + 1
  if was_there or self.files[path] then
    return nil
  end
  self:add(tables.merge(file, { path = path }))
  return self.files[path]
end

---@param file ReadFile
---@param version FileVersion?
---@return boolean
local function is_suspect(file, version)
  local known = file.known
  return not known
    or known.version ~= version
    or known.fresh
    or file.unverified
    or file.renamed
    or false
end

---Calls `visit` for each file that may differ from what the session knows.
---@async
---@param session Session
---@param settings Settings
---@param deadline number monotonic, for remote files
---@param pending Pending
---@param visit fun(file: ReadFile, version: FileVersion?)
function Reads:each_suspect(session, settings, deadline, pending, visit)
  local paths = self:paths()
  local remote = versions.of_remote(session, paths.remote, settings, deadline)
  local here = versions.of_local(self, paths.here, settings)
  for list, found in pairs({ [paths.here] = here, [paths.remote] = remote }) do
    for index, path in ipairs(list) do
      local file = self.files[path] --[[@as ReadFile?]] -- another check may have respelt it
      local version = found[index]
      if true_name.CAN_DIFFER and file and not file.remote and version ~= nil then
        -- A rename may leave the version as it was.
        if pending.events[file.name] or is_suspect(file, version) then
          file = self:follow_spelling(file, version ~= false)
        end
      end
      if file and is_suspect(file, version) then
        visit(file, version)
      end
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
---@param event Event? the watcher's, if it has one
---@return ChangeAction? action nil if there is nothing to tell
---@return Snapshot? state
function Reads:judge(file, version, event)
  local known, state = file.known, nil
  if file.renamed then
    state = { version = false }
  elseif version ~= nil then
    state = file.remote and { version = version } or snapshot.take(file.path)
  end
  if state and state.content and fs.realpath(file.path) ~= file.path then
    state = snapshot.without_content(state) -- now a link, to what the session never asked for
    file.secret = file.secret or secret_files.leads_to_secrets(file.path)
  end
  state = withholding(file, state)
  if not state then
    return not file.unverified and "unverified" or nil
  elseif known and snapshot.same(known, state) then
    self:remember(file, known.digest and snapshot.without_content(state) or state)
    return nil
  elseif not state.version then
    return "deleted", state
  end
  return was_absent(file, event) and "created" or "modified", state
end

return Reads
