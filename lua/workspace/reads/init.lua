-- The files that one session has read or written, each with what it was told and what it has seen.
local filepath = require("base.filepath")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")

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

---@class Reads
---@field files table<string, ReadFile> by path
---@field named table<string, ReadFile> the same, by name
---@field remote table<string, true> the paths of those that are
---@field suspects Suspects
---@field private edition integer
---@field private unsaved table<string, true> paths
---@field private root string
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
function Reads.withholding(file, state)
  if not (state and state.content) then
    return state
  elseif secret_files.is_key(state.content) then
    file.secret = true
  end
  return file.secret and snapshot.without_content(state) or state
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
  state = Reads.withholding(file, state)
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
  file.seen, file.latest =
    Reads.withholding(file, source.seen), Reads.withholding(file, source.latest)
  file.left = source.left or earlier and earlier.left
  file.during, self.remote[path] = source.during, source.remote or nil
  if source.remote then
    self.suspects:remove(name)
  else
    self.suspects:add(name)
  end
  self:remember(file, source.known)
end

---@param file ReadFile a local one
function Reads:remove(file)
  self.files[file.path], self.named[file.name], self.unsaved[file.path] = nil, nil, true
  self.suspects:remove(file.name)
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

---The model has now seen the file in a state that the session had only been told of.
---@param file ReadFile
---@param state Snapshot
function Reads:see(file, state)
  file.seen = Reads.withholding(file, state)
  self:remember(file, file.known)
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

return Reads
