-- A session's tool calls that are under way. A command is a window in time, and what changes in it
-- is held against what the command says that it does.
local async = require("base.async")
local clock = require("base.clock")
local intent = require("workspace.intent")
local losses = require("workspace.losses")
local stakes = require("workspace.stakes")
local stat = require("core.stat")
local stock = require("workspace.stock")
local tables = require("base.tables")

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

---`stray` if the commands' text was read and does not account for the change.
---@alias CommandLabel "shell"|"stray"

---@class Calls
---@field commands OpenCall[] those of the kind shell, oldest first
---@field started integer how many there have been
---@field named table<string, true> the names of the files in `made`, `jobs` and `job_output`
---@field private writes OpenCall[]
---@field private held table<string, OpenCall> this turn's, by id
---@field private tracker Tracker
---@field private in_order async fun(action: function, ...): ...
---@field private head? GitHead when stock was last taken in a command
---@field private move? { from: GitHead?, to: GitHead?, label: CommandLabel }
---@field private made table<string, FileVersion> by this turn's commands, of files that are not read
---@field private jobs table<string, FileEffect> what this turn's background commands write
---@field private job_output table<string, true> what earlier ones began to write
local Calls = {}
Calls.__index = Calls

local MAX_OPEN = 64 -- a host that never says that a call has ended must not fill the memory
local MAX_READS = 100 -- of the files that one command reads, so many are followed

---@param tracker Tracker
---@return Calls
function Calls.new(tracker)
  return setmetatable({
    tracker = tracker,
    commands = {},
    started = 0,
    named = {},
    writes = {},
    held = {},
    in_order = async.queue(),
    made = {},
    jobs = {},
    job_output = {},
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
  return self.jobs[path]
end

---@param path string
---@return boolean
function Calls:is_job_output(path)
  return self.job_output[path] == true
end

---@param path string
---@return boolean
function Calls:has_made(path)
  return self.made[path] ~= nil and self.made[path] == stat.version(path)
end

---@param change Transition
function Calls:note_own(change)
  if change.effect and change.effect.path == change.path and not change.file then
    self.made[change.path], self.named[change.name] = assert(change.state).version, true
  end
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
      call.work = call.work or require("workspace.own_work").of(project, call.intent)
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

---@param a GitHead?
---@param b GitHead?
---@return boolean
function Calls.is_same_head(a, b)
  a, b = a or {}, b or {}
  return a.commit == b.commit and a.branch == b.branch and a.operation == b.operation
end

---@param from GitHead?
---@param to GitHead?
---@return CommandLabel? label if commands were running all the while that HEAD moved so
function Calls:label_of_move(from, to)
  local move = self.move
  if move and Calls.is_same_head(move.from, from) and Calls.is_same_head(move.to, to) then
    return move.label
  end
  return nil
end

---@async
---@private
function Calls:follow_head()
  local tracker, from = self.tracker, self.head
  local to = tracker.tree:head()
  self.head = to
  if Calls.is_same_head(from, to) then
    return
  end
  for _, work in ipairs(from and to and self:own_work() or {}) do
    if work:moved_head(tracker.tree.root, assert(from), assert(to)) then
      if Calls.is_same_head(tracker.head, from) then
        tracker:know_head(to)
      end
      return
    end
  end
  if self:label_of_move(tracker.head, from) then
    from = tracker.head
  end
  self.move = { from = from, to = to, label = assert(self:label()) }
end

---@async
---@private
---@param settings Settings
---@param options StockOptions
---@return Stock
function Calls:take_stock(settings, options)
  local found = stock.take(self.tracker, settings, options)
  if self.commands[1] then
    self:follow_head()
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
    self:take_stock(settings, { thorough = thorough, named = call.intent.files })
  end
end

---@private
---@param call OpenCall
function Calls:note_reads(call)
  local reads = call.intent.reads
  for _, path in ipairs(tables.first(tables.sorted_keys(reads), MAX_READS)) do
    local file = self.tracker:glimpse(path, reads[path].alias)
    local is_whole = file and intent.prints_whole(reads[path], assert(file.known).content)
    if file and (is_whole or self.tracker.guard:has_asked_to_reread(file)) then
      table.insert(call.glimpses, file)
    end
  end
end

---@private
---@param call OpenCall
function Calls:start(call)
  if call.kind == "write" then
    return table.insert(self.writes, call)
  end
  for path, effect in pairs(call.intent.files) do
    if effect.background then
      self.jobs[path], self.named[self.tracker.reads:name_of(path)] = effect, true
      self.job_output[path] = not self.tracker.reads.files[path] or nil
    end
  end
  if not self.commands[1] then
    self.head = self.tracker.tree:head()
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
      table.remove(list, index)
      tracker.pending.in_shell = self.commands[1] ~= nil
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
  local meant = intent.of(use)
  local call = { id = use.call, kind = use.kind, intent = meant }
  call.versions, call.claims, call.glimpses = {}, {}, {}
  call.stakes, call.at_risk, call.copies = {}, {}, {}
  if #list == MAX_OPEN then
    self:close(list, 1)
  end
  self:catch_up(call, project.settings, meant.opaque or meant.folders[1] ~= nil)
  if not tracker.closed then
    call.stakes = stakes.of(tracker, project, meant)
    local hold = meant ~= intent.ANYTHING and tracker.guard:ask(tracker, project, use, call.stakes)
    call.at_risk = losses.at_risk(call)
    for path in pairs(meant.files) do
      call.versions[path] = stat.version(path)
    end
    if hold then
      self.held[call.id or ""] = call
      return hold
    end
    call.copies = losses.copy(tracker, project, call.at_risk)
    self:note_reads(call)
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

---An end without a start changes nothing.
---@async
---@param use ToolUse
function Calls:finish(use)
  self.in_order(function()
    local held = use.call and self.held[use.call]
    if held and not self:find(use.call) then -- the hold came too late, and the host ran it
      self:start(held)
    end
    self.held[use.call or ""] = nil
    local list, index = self:find(use.call)
    if list and index then
      self:close(list, index, use.shown)
    end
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
    self.made, self.jobs, self.held = {}, {}, {}
  end)
end

return Calls
