-- What changed while a session's own foreground commands ran. That is a window in time, and no
-- proof of who made the change.
local async = require("base.async")
local clock = require("base.clock")
local json = require("base.json")
local versions = require("workspace.versions")

---@class Shell
---@field private running integer commands may overlap
---@field private calls table<string, true> the ids of those that have one
---@field private before table<string, FileVersion> the states when the first of them began
---@field private spans table<string, { from: FileVersion, to: FileVersion }>
---@field private in_order async fun(action: function, ...): ...
local Shell = {}
Shell.__index = Shell

local HEAD = "" -- among the paths, since no file has this one

---@return Shell
function Shell.new()
  local shell = { running = 0, calls = {}, before = {}, spans = {}, in_order = async.queue() }
  return setmetatable(shell, Shell)
end

---@async
---@param tracker Tracker
---@param settings Settings
---@return table<string, FileVersion>
local function present_states(tracker, settings)
  local states = { [HEAD] = json.encode(tracker.tree:head()) } ---@type table<string, FileVersion>
  local paths = tracker.reads:all_local()
  for index, version in pairs(versions.of_local(tracker.reads, paths, settings)) do
    states[paths[index]] = version
  end
  return states
end

---Commands with no other change between them make one span.
---@private
---@param after table<string, FileVersion>
function Shell:record(after)
  for key, from in pairs(self.before) do
    local span, to = self.spans[key], after[key]
    if to ~= nil and to ~= from then
      if span and span.to == from then
        from = span.from
      end
      self.spans[key] = { from = from, to = to }
    end
  end
end

---Marks the start or the end of a command.
---@async
---@param tracker Tracker
---@param starting boolean
---@param call string? with an id, a second start and an end without a start change nothing
---@param settings Settings
function Shell:mark(tracker, starting, call, settings)
  self.in_order(function()
    if call then
      local is_running = self.calls[call] == true
      if is_running == starting then
        return
      end
      self.calls[call] = starting or nil
    end
    local running = math.max(0, self.running + (starting and 1 or -1))
    if (running > 0) ~= (self.running > 0) then
      local patience_ms = tracker.watched:is_settled() and settings.maxWaitMs or 0
      tracker:catch_up(clock.monotonic() + patience_ms)
      tracker.pending.in_shell = starting
      local states = tracker.closed and {} or present_states(tracker, settings)
      self:record(starting and {} or states)
      self.before = starting and states or {}
    end
    self.running = running
  end)
end

---Waits until the end of a command that was just announced has been dealt with.
---@async
function Shell:await_end()
  if self.running > 0 then
    self.in_order(function() end)
  end
end

---Whether commands alone took a read file from what the session knew to what it is.
---@param file ReadFile
---@param state Snapshot?
---@return boolean
function Shell:changed(file, state)
  local span, known = self.spans[file.path], file.known
  return (span and known and state and span.from == known.version and span.to == state.version)
    == true
end

---@param from GitHead?
---@param to GitHead?
---@return boolean
function Shell:moved(from, to)
  local span = self.spans[HEAD]
  return span ~= nil and span.from == json.encode(from) and span.to == json.encode(to)
end

---A span that starts at the version observed came after the read, and is still to be told.
---@param file ReadFile
function Shell:observed(file)
  local span = self.spans[file.path]
  if span and not (file.known and file.known.version == span.from) then
    self:forget(file.path)
  end
end

---The next command starts a new span: the session has caught up with this one.
---@param path? string by default, HEAD's
function Shell:forget(path)
  self.spans[path or HEAD] = nil
end

return Shell
