-- What a step's calls have read or written, until the model is known to get their results.
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")

---@class Observation
---@field path string
---@field alias? string the path that was asked for, if the host has resolved links in it
---@field version? string
---@field content? string of that version, for when the file no longer has it
---@field absent? boolean
---@field remote? boolean
---@field wrote? boolean
---@field partial? boolean the tool gave only a part of the file
---@field provisional? boolean its tool call is not in the host's log yet

---@class Drafts
---@field named table<string, true> the names of their files
---@field private reads Reads
---@field private provisional table<string, { file: ReadFile, wrote: boolean? }>
---@field private glimpses table<string, ReadFile> what commands read, by path
local Drafts = {}
Drafts.__index = Drafts

---@param reads Reads
---@return Drafts
function Drafts.new(reads)
  return setmetatable({ reads = reads, named = {}, provisional = {}, glimpses = {} }, Drafts)
end

---@param observation Observation
---@return boolean
local function is_of_secrets(observation)
  local test = observation.remote and secret_files.is_secrets_name or secret_files.leads_to_secrets
  return test(observation.path) or (observation.alias ~= nil and test(observation.alias))
end

---The content counts as seen only if the file still has the version that was observed.
---@private
---@param path string
---@param observation Observation
---@return Snapshot?
function Drafts:snapshot_of(path, observation)
  local version = observation.version
  if observation.absent or observation.remote then
    return { version = not observation.absent and version or false }
  end
  local known = self.reads.files[path] and self.reads.files[path].known
  local now = snapshot.take(path)
  if not version or now and now.version == version then
    return now
  end
  if observation.content then
    return { version = version, content = observation.content }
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
function Drafts:of(path, observation)
  local key, name = key_of(path, observation), self.reads:name_of(path)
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
  self.named[name] = true
  return file, not earlier
end

---@param draft ReadFile
---@param observation Observation
function Drafts:confirm(draft, observation)
  self.provisional[key_of(draft.path, observation)], self.glimpses[draft.path] = nil, nil
  draft.existed = draft.known and draft.known.version ~= false
  self.reads:add(draft)
end

---A command is about to read the file. The model gets the output only with its next request.
---@param path string with links resolved
---@param alias string as the command has it
---@return ReadFile? draft nil if the file cannot be read, or an earlier command has shown it
function Drafts:glimpse(path, alias)
  local earlier, known = self.glimpses[path], snapshot.take(path)
  if not (known and known.version) or earlier and earlier.was_shown then
    return nil
  end
  local file = { path = path, name = self.reads:name_of(path), known = known, existed = true }
  file.secret = is_of_secrets({ path = path, alias = alias })
  self.glimpses[path], self.named[file.name] = file, true
  return file
end

---A command may not run after all, as when the user forbids it to read a file.
---@param reads table<string, any> by path, what it would read
---@return ReadFile[] withdrawn
function Drafts:withdraw(reads)
  local withdrawn = {}
  for path, file in pairs(self.glimpses) do
    if reads[path] and not file.was_shown then
      self.glimpses[path], self.named[file.name] = nil, nil
      table.insert(withdrawn, file)
    end
  end
  for _, entry in pairs(self.provisional) do
    self.named[entry.file.name] = true
  end
  return withdrawn
end

---@param withdrawn ReadFile[]
function Drafts:restore(withdrawn)
  for _, file in ipairs(withdrawn) do
    self.glimpses[file.path], self.named[file.name] = self.glimpses[file.path] or file, true
  end
end

---The model has turned out to get all of a file that a command printed.
---@param glimpse ReadFile which a check may have adopted already
function Drafts:show(glimpse)
  local file, known = self.reads.files[glimpse.path], assert(glimpse.known)
  glimpse.was_shown = true
  if file and file.known and snapshot.same(file.known, known) then
    self.reads:see(file, known)
  end
end

---@return ReadFile[] drafts the local files of provisional observations, and glimpses
function Drafts:all()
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
---@return boolean has_new
function Drafts:adopt_glimpses()
  local has_new = false
  for path, file in pairs(self.glimpses) do
    has_new = has_new or not self.reads.files[path]
    if file.was_shown then
      file.seen = file.seen ~= snapshot.NOTHING and file.seen or nil
    end
    if file.was_shown or not self.reads.files[path] then
      self.reads:add(file)
    end
  end
  self.glimpses = {}
  return has_new
end

---The step has ended. Observations that were never confirmed set no baseline, but their files are
---checked from now on.
---@param events table<string, Event>
---@return boolean has_new whether a command has read a file for the first time
function Drafts:adopt(events)
  if not next(self.named) then
    return false
  end
  local adopted = {}
  for _, entry in pairs(self.provisional) do
    local file = entry.file
    if not self.reads.files[file.path] then
      local changed = entry.wrote or events[file.name] or adopted[file.path]
      file.known = not changed and file.known and snapshot.without_content(file.known) or nil
      file.latest = nil
      adopted[file.path] = file
    end
  end
  self.provisional, self.named = {}, {}
  for _, file in pairs(adopted) do
    self.reads:add(file)
  end
  return self:adopt_glimpses()
end

return Drafts
