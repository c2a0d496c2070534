-- What one session knows of its workspace, and what it has yet to be told.
local Pending = require("workspace.pending")
local Reads = require("workspace.reads")
local Shell = require("workspace.shell")
local async = require("base.async")
local digest = require("core.digest")
local fs = require("base.fs")
local process = require("core.process")
local tables = require("base.tables")
local trees = require("workspace.tree")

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
---@field rank? integer of one that is listed; the highest is the first to lose its line

---What a check found. Whatever a notice covers becomes known once it is acknowledged.
---@class News
---@field changes Change[]
---@field head? { from: GitHead, to: GitHead, shell: boolean }
---@field gap? CoverageGap
---@field reminder? { kind: Reminder }

---@class Tracker
---@field connection integer its client's
---@field session Session absent in `watchkeep watch`, which reads no files
---@field tree Tree
---@field pending Pending
---@field reads Reads
---@field shell Shell
---@field watched Future settles once the tree is watched
---@field head? GitHead
---@field coverage? Coverage replaced only when a check finds it to be of another kind
---@field gap? CoverageGap the one that it has been told of
---@field reminder? { kind: Reminder }
---@field listings? table<string, integer> in this turn, by name; absent outside a turn
---@field muted table<string, true>
---@field extra_steps integer in this turn
---@field receipts { id: string, news: News }[] oldest first
---@field telling? Future while a check has news that it has neither settled nor put in a receipt
---@field saved_as? string stands for what was last saved of it
---@field closed? boolean
local Tracker = {}
Tracker.__index = Tracker

local MAX_RECEIPTS = 8
-- After a very large notice, collect at once: later checks allocate too little to start the collector.
local COLLECT_AFTER_CHANGES = 5000

---@param cwd string
---@param project Project
---@param session? Session
---@return Tracker
function Tracker.open(cwd, project, session)
  local connection = session and session.client.connection or 0
  local tree = trees.at(fs.realpath(cwd) or cwd)
  local pending = Pending.new(project, tree.root)
  return setmetatable({
    session = session,
    connection = connection,
    tree = tree,
    pending = pending,
    reads = Reads.new(tree.root),
    shell = Shell.new(),
    watched = async.spawn(tree.join, tree, pending, connection, project.settings),
    head = tree:head(),
    muted = {},
    extra_steps = 0,
    receipts = {},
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
  self.shell:observed(file)
  if self.listings then
    self.listings[file.name] = nil
  end
  if observation.wrote and file.known and file.known.version then
    self.tree.authors[file.path] =
      { session = self.session.id, connection = self.connection, version = file.known.version }
  end
end

---@param running boolean
function Tracker:set_turn(running)
  self.listings, self.muted, self.extra_steps = running and {} or nil, {}, 0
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
      self.shell:forget(file.path)
    elseif file then
      file.unverified = true
    end
    local was_read_since = self.reads.named[change.name] ~= file
    if self.listings and not was_read_since then
      if change.verdict == "list" then
        self.listings[change.name] = (self.listings[change.name] or 0) + 1
      elseif change.verdict == "mute" then
        self.muted[change.name] = true
      end
    end
  end
  self.pending:compact()
  if #news.changes >= COLLECT_AFTER_CHANGES then
    async.after(0, function()
      collectgarbage()
      process.release_memory()
    end)
  end
  if news.head then
    self.head = news.head.to
    self.shell:forget()
  end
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
    self.head = parent.shell:moved(parent.head, self.head) and self.head or parent.head
  end
end

return Tracker
