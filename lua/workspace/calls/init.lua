-- A session's tool calls that are under way. A command is a window in time, and what changes in it
-- is held against what the command says that it does.
local HeadMoves = require("workspace.calls.head_moves")
local Leftovers = require("workspace.calls.leftovers")
local async = require("base.async")
local clock = require("base.clock")
local intent = require("workspace.calls.intent")
local losses = require("workspace.guard.losses")
local observe = require("workspace.reads.observe")
local stakes = require("workspace.guard.stakes")
local stat = require("core.stat")
local stock = require("workspace.stock")
local tables = require("base.tables")
local waiting = require("workspace.calls.waiting")

---@class OpenCall
---@field id? string
---@field kind "shell"|"write"
---@field intent Intent
---@field versions table<string, FileVersion?> of the files that it names, when stock was last taken
---@field claims table<string, OwnChange> by path
---@field stakes Stake[]
---@field at_risk Stake[]
---@field copies table<string, string> by path
---@field glimpses ReadFile[] what it prints in full
---@field work? OwnWork
---@field run? Run of a command
---@field withdrawn? ReadFile[] what it would read, while it is paused
---@field is_waiting? boolean for a person's leave
---@field samples? Sample[] taken during that wait
---@field sampling? Future

---`stray` if the commands' text was read and does not account for the change.
---@alias CommandLabel "shell"|"stray"

---@class Calls
---@field commands OpenCall[] those of the kind shell, oldest first
---@field started integer how many there have been
---@field head_moves HeadMoves
---@field leftovers Leftovers
---@field private writes OpenCall[]
---@field private held table<string, OpenCall> this turn's, by id: held or paused, though they may yet run
---@field private tracker Tracker
---@field private in_order async fun(action: function, ...): ...
local Calls = {}
Calls.__index = Calls

local MAX_OPEN = 64 -- a host that never says that a call has ended must not fill the memory

---@param use ToolUse
---@param meant Intent
---@return OpenCall
local function new_call(use, meant)
  local call = { id = use.call, kind = use.kind, intent = meant }
  call.versions, call.claims, call.glimpses = {}, {}, {}
  call.stakes, call.at_risk, call.copies = {}, {}, {}
  return call
end

---@param tracker Tracker
---@return Calls
function Calls.new(tracker)
  return setmetatable({
    tracker = tracker,
    commands = {},
    started = 0,
    head_moves = HeadMoves.new(tracker.tree),
    leftovers = Leftovers.new(tracker.reads),
    writes = {},
    held = {},
    in_order = async.queue(),
  }, Calls)
end

---@return CommandLabel? label for a change that came now and is not the session's own
function Calls:label()
  for _, call in ipairs(self.commands) do
    if call.intent == intent.ANYTHING then
      return "shell"
    end
  end
  return self.commands[1] and "stray"
end

---@return boolean
function Calls:runs_a_program()
  for _, call in ipairs(self.commands) do
    if call.intent.opaque then
      return true
    end
  end
  return false
end

---@param path string
---@return FileEffect? effect by which a running command names it
function Calls:effect_on(path)
  for _, call in ipairs(self.commands) do
    local effect = intent.effect_on(call.intent, path, true)
    if effect then
      return effect
    end
  end
  return self.leftovers.jobs[path]
end

---@return table<string, RealEffect> by path, what the running commands are to read
function Calls:reading()
  local reads = {}
  for _, call in ipairs(self.commands) do
    reads = tables.merge(reads, call.intent.reads)
  end
  return reads
end

---@param change Transition
function Calls:note_own(change)
  self.leftovers:note_own(change)
  for _, call in ipairs(self.commands) do
    call.claims[change.path] = change.claim
  end
end

---@async
---@return OwnWork[] of the running commands
function Calls:own_work()
  local works = {}
  for _, call in ipairs(self.commands) do
    if call.intent.programs[1] then
      local project = self.tracker.session:project()
      call.work = call.work or require("workspace.calls.own_work").of(project, call.intent)
      table.insert(works, call.work)
    end
  end
  return works
end

---@param path string
---@return OpenCall? call of the file tool that is writing it
function Calls:writing(path)
  for _, call in ipairs(self.writes) do
    if call.versions[path] ~= nil then
      return call
    end
  end
  return nil
end

---@async
---@private
---@param settings Settings
---@param options StockOptions
---@return Stock
function Calls:take_stock(settings, options)
  local found = stock.take(self.tracker, settings, options)
  if self.commands[1] then
    self.head_moves:follow(self.tracker)
  end
  return found
end

---For a check, which comes after every call that was announced before it.
---@async
---@param settings Settings
---@param options StockOptions
---@return Stock
function Calls:stock(settings, options)
  return self.in_order(self.take_stock, self, settings, options)
end

---Waits until the end of a call that was just announced has been dealt with.
---@async
function Calls:await_end()
  if self.commands[1] or self.writes[1] then
    self.in_order(function() end)
  end
end

---@async
---@private
---@param call OpenCall that is about to start or end
---@param settings Settings
---@param thorough boolean
function Calls:catch_up(call, settings, thorough)
  local tracker = self.tracker
  tracker:catch_up(clock.monotonic() + (tracker.watched:is_settled() and settings.maxWaitMs or 0))
  if not tracker.closed then
    self:take_stock(settings, {
      thorough = thorough,
      named = call.intent.files,
      only_named = call.kind == "write",
    })
  end
end

---@private
---@param call OpenCall
function Calls:start(call)
  if call.kind == "write" then
    return table.insert(self.writes, call)
  end
  call.run = self.tracker.guard.runs:begin()
  self.leftovers:note_jobs(call.intent)
  if not self.commands[1] then
    self.head_moves:start(self.tracker.tree:head())
  end
  table.insert(self.commands, call)
  self.started = self.started + 1
  self.tracker.pending.in_shell = true
end

---@private
---@param id string? without one, the latest command
---@return OpenCall[]? list that holds it
---@return integer? index
function Calls:find(id)
  for _, list in ipairs({ self.commands, self.writes }) do
    for index = #list, 1, -1 do
      if list[index].id == id then
        return list, index
      end
    end
  end
  if not id and self.commands[1] then
    return self.commands, #self.commands
  end
  return nil
end

---@private
---@param list OpenCall[]
---@param index integer
function Calls:stop(list, index)
  local call = table.remove(list, index)
  if call.run then
    call.run.to = clock.now()
  end
  self.tracker.pending.in_shell = self.commands[1] ~= nil
end

---@async
---@private
---@param list OpenCall[]
---@param index integer
---@param shown boolean?
function Calls:close(list, index, shown)
  local tracker, call = self.tracker, list[index]
  local project = tracker.session:project()
  do
    local _ <close> = async.finally(function()
      self:stop(list, index)
    end)
    if call.kind == "shell" then
      self:catch_up(call, project.settings, false)
    end
  end
  for _, file in ipairs(shown and call.glimpses or {}) do
    file.was_shown = true
  end
  losses.reckon(tracker, project, call)
end

---@async
---@private
---@param use ToolUse
---@return Offer? hold
function Calls:open(use)
  if use.call and self:find(use.call) then
    return nil
  end
  local tracker, project = self.tracker, self.tracker.session:project()
  local list = use.kind == "shell" and self.commands or self.writes
  local due = stakes.due(project, use.deadline)
  local meant = intent.of(use)
  local call = new_call(use, meant)
  if #list == MAX_OPEN then
    self:close(list, 1)
  end
  self:catch_up(call, project.settings, meant.opaque or next(meant.folders) ~= nil)
  if not tracker.closed then
    call.stakes = stakes.of(tracker, project, meant, due)
    local hold = meant ~= intent.ANYTHING
      and tracker.guard:ask(tracker, project, use, call.stakes, due)
    call.at_risk = losses.at_risk(call)
    for path in pairs(meant.files) do
      call.versions[path] = stat.version(path)
    end
    if hold then
      self.held[call.id or ""] = call
      return hold
    end
    call.copies = losses.copy(tracker, project, call.at_risk)
    call.glimpses = observe.command(tracker, meant.reads)
  end
  self:start(call)
  return nil
end

---With an id, a second start changes nothing.
---@async
---@param use ToolUse
---@return Offer? hold why the call should not run
function Calls:begin(use)
  return self.in_order(self.open, self, use)
end

---A command has run whose start this engine was not told of. Only the files that it replaced are
---taken for its work, since any other may also hold someone else's edit.
---@async
---@param use ToolUse
function Calls:begin_late(use)
  self.in_order(function()
    if self.held[use.call] or self:find(use.call) then
      return
    end
    local meant, replaced = intent.of(use), {}
    for path, effect in pairs(meant.files) do
      replaced[path] = intent.replaces(effect.effect) and effect or nil
    end
    observe.command(self.tracker, meant.reads)
    self:start(new_call(use, tables.merge(meant, { files = replaced, programs = {} })))
  end)
end

---The call is not known to be running, so what changes is not put down to it. It may have been
---refused or interrupted, and it may still run.
---@async
---@param id string
---@param why "unheard"|"asking"|"ran" with "ran" it has run until now, and with "asking" it waits for a person
function Calls:pause(id, why)
  self.in_order(function()
    local list, index = self:find(id)
    if not (list and index) then
      return
    end
    local call = list[index]
    self.held[id] = call
    if why == "ran" then
      self.leftovers:note_running(call)
      self:close(list, index)
      call.at_risk, call.copies = {}, {}
      return
    end
    self:stop(list, index)
    self.leftovers:forget_jobs(call.intent)
    call.withdrawn = self.tracker.drafts:withdraw(call.intent.reads)
    if why == "asking" then
      waiting.begin(self.tracker, call)
    end
  end)
end

---@async
---@private
---@param id string?
---@param began number? epoch milliseconds
function Calls:take_up(id, began)
  local call = id and self.held[id]
  self.held[id or ""] = nil
  if call and not self:find(id) then
    waiting.finish(self.tracker, call, began)
    self.tracker.drafts:restore(call.withdrawn or {})
    self:start(call)
  end
end

---A call that was paused, or whose hold came too late, has run after all.
---@async
---@param id string
---@param began number? epoch milliseconds
function Calls:resume(id, began)
  self.in_order(self.take_up, self, id, began)
end

---An end without a start changes nothing.
---@async
---@param use ToolUse
---@return ReadFile[] glimpses of the files that it printed in full
function Calls:finish(use)
  return self.in_order(function()
    self:take_up(use.call)
    local list, index = self:find(use.call)
    if not (list and index) then
      return {}
    end
    local call = list[index]
    if use.background then
      self.leftovers:note_running(call)
    end
    self:close(list, index, use.shown)
    return call.glimpses
  end)
end

---No call outlasts its turn, whether or not the host has said that it ended.
---@async
function Calls:end_turn()
  self.in_order(function()
    for _, list in ipairs({ self.commands, self.writes }) do
      while list[1] do
        self:close(list, #list)
      end
    end
    for _, call in pairs(self.held) do
      waiting.give_up(self.tracker, call)
      losses.abandon(self.tracker.session:project(), call)
    end
    self.held = {}
    self.leftovers:end_turn()
  end)
end

return Calls
