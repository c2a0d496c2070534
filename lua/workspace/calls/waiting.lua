-- A call that waits for a person's leave. No host says when the wait ends, so the files that it
-- names are looked at meanwhile, and its running time later tells which changes came before it.
local async = require("base.async")
local authorship = require("workspace.authorship")
local clock = require("base.clock")
local inspection = require("workspace.reads.inspection")
local intent = require("workspace.calls.intent")
local losses = require("workspace.guard.losses")
local secret_files = require("redact.files")
local snapshot = require("workspace.snapshot")
local stat = require("core.stat")
local tables = require("base.tables")

---A file as it was found during the wait.
---@class Sample: Stake
---@field copy? string

local waiting = {}

local EVERY_MS = 100
local GIVE_UP_MS = 30 * 60 * 1000 -- a refusal may go unreported
local QUICK_MS = 2000 -- what a call is taken to need if it runs no program and has no loop
local MAX_FILES, MAX_SAMPLES = 50, 50

---@async
---@param tracker Tracker
---@param call OpenCall
---@param path string
local function take_sample(tracker, call, path)
  local file, effect = tracker.reads.files[path], call.intent.files[path].effect
  local secret = file and file.secret or secret_files.leads_to_secrets(path)
  local state = inspection.examine({ path = path, secret = secret }, stat.version(path))
  if state and state.version then
    local sample = { path = path, name = tracker.reads:name_of(path), state = state, file = file }
    sample.secret, sample.effect, sample.unseen = secret, effect, true
    sample.base = file and (file.seen or file.known)
    table.insert(call.samples, sample)
    if intent.can_destroy(effect) then
      sample.copy = losses.copy(tracker, tracker.session:project(), { sample })[path]
    end
  end
end

---@async
---@param tracker Tracker
---@param call OpenCall
local function follow(tracker, call)
  local paths = tables.first(tables.sorted_keys(call.intent.files), MAX_FILES)
  local versions, give_up = tables.merge(call.versions), clock.monotonic() + GIVE_UP_MS
  while paths[1] and call.is_waiting and not tracker.closed and clock.monotonic() < give_up do
    for _, path in ipairs(paths) do
      local version = stat.version(path)
      if version ~= versions[path] and call.is_waiting and #call.samples < MAX_SAMPLES then
        versions[path] = version
        call.sampling = async.spawn(take_sample, tracker, call, path)
        call.sampling:wait()
      end
    end
    async.sleep(EVERY_MS)
  end
end

---@param tracker Tracker
---@param call OpenCall one that is paused
function waiting.begin(tracker, call)
  call.is_waiting, call.samples = true, {}
  async.spawn(follow, tracker, call)
end

---@param sample Sample
---@param call OpenCall
---@return Transition?
local function transition_of(sample, call)
  if sample.file then
    return authorship.transition_of(sample.file, sample.state)
  end
  local action = authorship.action(call.versions[sample.path] ~= false, true)
  return { path = sample.path, name = sample.name, action = action, state = sample.state }
end

---@async
---@param tracker Tracker
---@param call OpenCall one that has not been heard of again
function waiting.give_up(tracker, call)
  waiting.finish(tracker, call, 0)
end

---Puts what changed before the call began down to others, and at stake.
---@async
---@param tracker Tracker
---@param call OpenCall one that is still paused
---@param began number? epoch milliseconds, if the host has said
function waiting.finish(tracker, call, began)
  if not call.is_waiting then
    return
  end
  call.is_waiting = false
  if call.sampling then
    call.sampling:wait()
  end
  if not (began or call.intent.opaque or call.intent.waits) then
    began = clock.now() - QUICK_MS
  end
  local earlier, needless = {}, {}
  for _, sample in ipairs(call.samples) do
    local changed_at = snapshot.changed_at(sample.state.version --[[@as string]])
    if began and changed_at < began then
      earlier[sample.path] = sample
    end
  end
  for _, sample in ipairs(call.samples) do
    local path = sample.path
    local change = earlier[path] == sample and transition_of(sample, call)
    if change then
      authorship.settle(tracker, { change })
      call.versions[path] = sample.state.version
    end
    if change and sample.copy then
      needless[#needless + 1] = call.copies[path]
      call.copies[path] = sample.copy
      call.at_risk = tables.filter(call.at_risk, function(stake)
        return stake.path ~= path
      end)
      table.insert(call.at_risk, sample)
    else
      needless[#needless + 1] = sample.copy
    end
  end
  losses.drop_copies(tracker.session:project(), needless)
end

return waiting
