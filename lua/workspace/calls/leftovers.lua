-- What a command may still account for once it has ended: an event that comes late, or the writes
-- of a job that it left running.
local snapshot = require("workspace.snapshot")
local stat = require("core.stat")

---@class Leftovers
---@field named table<string, true> the names of all the files below
---@field jobs table<string, FileEffect> what this turn's background commands write, by path
---@field job_output table<string, true> the unread files that those of any turn began to write
---@field private made table<string, FileVersion> by this turn's commands, of files that are not read
---@field private reads Reads
local Leftovers = {}
Leftovers.__index = Leftovers

---@param reads Reads
---@return Leftovers
function Leftovers.new(reads)
  local leftovers = { reads = reads, named = {}, jobs = {}, job_output = {}, made = {} }
  return setmetatable(leftovers, Leftovers)
end

---@param intent Intent of a command that starts
function Leftovers:note_jobs(intent)
  for path, effect in pairs(intent.files) do
    if effect.background then
      self.jobs[path], self.named[self.reads:name_of(path)] = effect, true
      self.job_output[path] = not self.reads.files[path] or nil
    end
  end
end

---A command is left running. What it has created so far, such as a log, it will go on writing.
---@param call OpenCall
function Leftovers:note_running(call)
  for path, effect in pairs(call.intent.files) do
    if call.versions[path] == false and stat.version(path) then
      effect.background = true
    end
  end
  self:note_jobs(call.intent)
end

---@param intent Intent of a command that may never have started
function Leftovers:forget_jobs(intent)
  for path, effect in pairs(intent.files) do
    if self.jobs[path] == effect then
      self.jobs[path], self.job_output[path] = nil, nil
    end
  end
end

---@param change Transition the session's own
function Leftovers:note_own(change)
  if change.effect and change.effect.path == change.path and not change.file then
    self.made[change.path], self.named[change.name] = assert(change.state).version, true
  end
end

---@param path string
---@return boolean
function Leftovers:has_made(path)
  return self.made[path] ~= nil and self.made[path] == stat.version(path)
end

---The content of a file that is not read is not kept, so this is all there is to go by.
---@param path string
---@return boolean
function Leftovers:has_size_as_made(path)
  local made, now = self.made[path], stat.version(path)
  if not (made and now) then
    return false
  end
  return snapshot.size(made) == snapshot.size(now)
end

function Leftovers:end_turn()
  self.made, self.jobs = {}, {}
end

return Leftovers
