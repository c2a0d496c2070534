-- What every process must know of a project's skills passes: whether one is running, and what the
-- earlier ones saw and proposed.
local claims = require("place.claim")
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local state = require("place.state")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

---@class SkillMarks
---@field autolearnAt number the material time that the last pass saw
---@field lastAttemptAt number

---@class SkillOutcome
---@field outcome "created"|"candidate"|"refused"|"nothing"|"skipped"|"failed"
---@field reason string
---@field name? string
---@field path? string
---@field revises? string the path of the skill that a candidate corrects
---@field time? string ISO, once recorded

local progress = {}

local MAX_MARKS_BYTES = 65536
local CLAIM_MARGIN_MS = 4 * 60 * 1000 -- by which a claim outlasts the two calls of a pass
local OPTIONS = { private = true, unsynced = true }

---@param project Project
---@return string
local function marks_path(project)
  return project.memory_dir .. "/autolearn-state.json"
end

---@param project Project
---@param name string
---@return string
local function state_path(project, name)
  return project.state_dir .. "/skills/" .. name
end

---Keys of a later version come along.
---@param project Project
---@return SkillMarks
function progress.marks(project)
  local content = store.read(project, marks_path(project), MAX_MARKS_BYTES) or ""
  local stored = json.decode(text.clean(content))
  stored = type(stored) == "table" and not stored[1] and stored or {}
  for _, key in ipairs({ "autolearnAt", "lastAttemptAt" }) do
    local time = stored[key]
    if type(time) ~= "number" or time < 0 or clock.is_future(time) then
      stored[key] = 0
    end
  end
  return stored
end

---It may wait for a lock, so run it in a job.
---@param project Project
---@param marks SkillMarks
function progress.save_marks(project, marks)
  local path = marks_path(project)
  local _ <close> = failure.check(store.lock(project, path))
  local line = json.encode(tables.merge(progress.marks(project), marks))
  failure.check(store.replace(project, path, line .. "\n"))
end

---Keeps a project to one pass across processes. It may wait for a lock, so run it in a job.
---@param project Project
---@param marks SkillMarks as they were when the pass was found due
---@param deadline_ms integer of a call
---@return boolean claimed false if another process is running a pass, or has run one since
function progress.begin_pass(project, marks, deadline_ms)
  local path = state_path(project, "running.json")
  local _ <close> = failure.check(state.lock(path))
  local is_running = claims.is_live(state.read(path))
  if is_running or progress.marks(project).lastAttemptAt ~= marks.lastAttemptAt then
    return false
  end
  return failure.check(state.write(path, claims.new(2 * deadline_ms + CLAIM_MARGIN_MS)))
end

---Does nothing unless this process has the claim.
---@param project Project
function progress.end_pass(project)
  local path = state_path(project, "running.json")
  if claims.is_ours(state.read(path)) then
    fs.remove(path)
  end
end

---Each message is one byte of a file, so that processes can add to the count without a lock.
---@param project Project
---@param count integer
function progress.add_turns(project, count)
  local tally = state_path(project, "turns")
  if count > 0 and fs.make_folder(filepath.parent(tally), OPTIONS) then
    fs.append(tally, ("."):rep(count), OPTIONS)
  end
end

---@param project Project
---@return integer
function progress.turns(project)
  local stat = uv.fs_stat(state_path(project, "turns"))
  return stat and stat.size or 0
end

---@param project Project
function progress.note_commands(project)
  state.note(state_path(project, "commands.json"), { new = true })
end

---@param project Project
---@return boolean ran an agent has run commands since the last look at them
function progress.has_new_commands(project)
  return fs.kind(state_path(project, "commands.json")) ~= nil
end

---@param project Project
function progress.reset_commands(project)
  fs.remove(state_path(project, "commands.json"))
end

---@param project Project
function progress.reset_turns(project)
  fs.remove(state_path(project, "turns"))
end

---@param project Project
---@param outcome SkillOutcome already redacted
function progress.record(project, outcome)
  state.note(state_path(project, "last-pass.json"), tables.merge(outcome, { time = clock.iso() }))
end

---@param project Project
---@return SkillOutcome?
function progress.last_pass(project)
  return state.read(state_path(project, "last-pass.json"))
end

return progress
