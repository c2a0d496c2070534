-- What one session knows of its workspace, and what it has yet to be told.
local Pending = require("workspace.pending")
local Reads = require("workspace.reads")
local async = require("base.async")
local clock = require("base.clock")
local digest = require("core.digest")
local tables = require("base.tables")
local trees = require("workspace.tree")
local uv = require("luv")

---One changed path.
---@class Change
---@field name string
---@field action ChangeAction
---@field shell boolean
---@field event? Event
---@field file? ReadFile
---@field before? Snapshot of a read file
---@field state? Snapshot likewise
---@field verdict? "list"|"mute"|"count"|"later"

---What a check found. Whatever a notice covers becomes known once it is acknowledged.
---@class News
---@field changes Change[]
---@field head? { from: GitHead, to: GitHead, shell: boolean }
---@field gap? CoverageGap
---@field reminder? { kind: Reminder }

---@class Tracker
---@field id string
---@field tree Tree
---@field pending Pending
---@field reads Reads
---@field watched Future settles once the tree is watched
---@field head? GitHead
---@field head_after_shell? GitHead where the session's own shell commands alone took it
---@field gap? CoverageGap the one that it has been told of
---@field reminder? { kind: Reminder }
---@field listings? table<string, integer> in this turn, by name; absent outside a turn
---@field muted table<string, true>
---@field extra_steps integer in this turn
---@field receipts { id: string, news: News }[] oldest first
---@field closed? boolean
---@field private shells integer how many commands are running
---@field private before_shell? { head: boolean, stale: table<ReadFile, true> }
---@field private in_order async fun(action: function, ...): ...
local Tracker = {}
Tracker.__index = Tracker

local MAX_RECEIPTS = 8

---@param a GitHead?
---@param b GitHead?
---@return boolean
function Tracker.same_head(a, b)
  return a ~= nil
    and b ~= nil
    and a.commit == b.commit
    and a.branch == b.branch
    and a.operation == b.operation
end

---@param id string
---@param cwd string
---@param project Project
---@return Tracker
function Tracker.open(id, cwd, project)
  local tree = trees.at(uv.fs_realpath(cwd) or cwd)
  local pending = Pending.new(project, tree.root)
  return setmetatable({
    id = id,
    tree = tree,
    pending = pending,
    reads = Reads.new(tree.root),
    watched = async.spawn(tree.join, tree, pending, project.settings),
    head = tree:head(),
    muted = {},
    extra_steps = 0,
    receipts = {},
    shells = 0,
    in_order = async.queue(),
  }, Tracker)
end

function Tracker:close()
  self.closed = true
  self.tree:leave(self.pending)
  self.watched:settle(true)
end

---Takes in the watcher's changes, waiting for a scan until the deadline at most.
---@async
---@param deadline number monotonic
function Tracker:catch_up(deadline)
  self.tree:sync(deadline)
  if not self.closed then
    self.tree:deliver(self.pending)
  end
end

---@param observation Observation
function Tracker:observe(observation)
  local file = self.reads:observe(observation)
  if not file then
    return
  end
  self.muted[file.name] = nil
  if self.listings then
    self.listings[file.name] = nil
  end
  if observation.wrote and file.known and file.known.version then
    self.tree.authors[file.path] = { session = self.id, version = file.known.version }
  end
end

---@param running boolean
function Tracker:set_turn(running)
  self.listings, self.muted, self.extra_steps = running and {} or nil, {}, 0
  if running then
    self.shells, self.pending.in_shell = 0, false
  end
end

---Notes what had already changed, so that it is not put down to the command.
---@async
---@private
---@param settings Settings
function Tracker:before_command(settings)
  local head, stale = self.tree:head(), {}
  self.reads:each_suspect(self.id, settings, nil, function(file, version)
    local accounted_for = file.known and file.known.version == version
      or version ~= nil and file.after_shell == version
    stale[file] = not accounted_for or nil
  end)
  self.before_shell = {
    head = Tracker.same_head(head, self.head) or Tracker.same_head(head, self.head_after_shell),
    stale = stale,
  }
end

---@async
---@private
---@param settings Settings
function Tracker:after_command(settings)
  local before = assert(self.before_shell)
  self.head_after_shell = before.head and self.tree:head() or nil
  self.reads:each_suspect(self.id, settings, nil, function(file, version)
    if not before.stale[file] then
      file.after_shell = version
    end
  end)
end

---Marks the start or the end of one of the session's own foreground commands. They may overlap.
---@async
---@param running boolean
---@param settings Settings
function Tracker:set_shell(running, settings)
  self.in_order(function()
    local shells = math.max(0, self.shells + (running and 1 or -1))
    if (shells > 0) ~= (self.shells > 0) then
      self:catch_up(clock.monotonic() + (self.watched:is_settled() and settings.maxWaitMs or 0))
      if self.closed then
        return
      end
      self.pending.in_shell = running;
      (running and self.before_command or self.after_command)(self, settings)
    end
    self.shells = shells
  end)
end

---Waits until the end of a command that was just announced has been dealt with.
---@async
function Tracker:await_shell()
  if self.shells > 0 then
    self.in_order(function() end)
  end
end

---Makes `news` known to the session.
---@param news News
function Tracker:settle(news)
  for _, change in ipairs(news.changes) do
    local file = change.file
    if change.event then
      self.pending:settle(change.name, change.event)
    end
    if file and change.state then
      self.reads:remember(file, change.state)
    elseif file then
      file.unverified = true
    end
    local was_read_since = self.reads.files[file and file.path or self.tree.prefix .. change.name]
      ~= file
    if self.listings and not was_read_since then
      if change.verdict == "list" then
        self.listings[change.name] = (self.listings[change.name] or 0) + 1
      elseif change.verdict == "mute" then
        self.muted[change.name] = true
      end
    end
  end
  self.pending:compact()
  self.head = news.head and news.head.to or self.head
  self.gap = news.gap or self.gap
  if news.reminder == self.reminder then
    self.reminder = nil
  end
end

---@param news News
---@return string receipt
function Tracker:issue_receipt(news)
  if #self.receipts == MAX_RECEIPTS then
    table.remove(self.receipts, 1)
  end
  table.insert(self.receipts, { id = digest.uuid(), news = news })
  return self.receipts[#self.receipts].id
end

---Older receipts lapse with it.
---@param id string
---@return boolean found
function Tracker:acknowledge(id)
  for index, receipt in ipairs(self.receipts) do
    if receipt.id == id then
      self.receipts = { table.unpack(self.receipts, index + 1) }
      self:settle(receipt.news)
      return true
    end
  end
  return false
end

---Takes over where `parent` stands, so that what it was not told yet is told here.
---@param parent Tracker
function Tracker:inherit(parent)
  parent.tree:deliver(parent.pending)
  parent.reads:adopt_unconfirmed(parent.pending.events)
  for path, file in pairs(parent.reads.files) do
    if not self.reads.files[path] then
      self.reads:add(file)
    end
  end
  if parent.tree == self.tree then
    local pending = self.pending
    pending.events, pending.revision, pending.joining = {}, parent.pending.revision, false
    for name, event in pairs(parent.pending.events) do
      pending.events[name] = tables.merge(event, { shell = false })
    end
    local moved_by_itself = Tracker.same_head(parent.head_after_shell, self.head)
    self.head = moved_by_itself and self.head or parent.head
  end
end

return Tracker
