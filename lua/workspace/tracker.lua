-- What one session knows of its workspace, and what it has yet to be told.
local Calls = require("workspace.calls")
local Drafts = require("workspace.reads.drafts")
local Guard = require("workspace.guard")
local Others = require("workspace.others")
local Pending = require("workspace.pending")
local Reads = require("workspace.reads")
local Suspects = require("workspace.reads.suspects")
local Turn = require("workspace.turn")
local async = require("base.async")
local authorship = require("workspace.authorship")
local clock = require("base.clock")
local digest = require("core.digest")
local filepath = require("base.filepath")
local fs = require("base.fs")
local process = require("core.process")
local queued = require("workspace.queued")
local record = require("workspace.record")
local tables = require("base.tables")
local trees = require("workspace.tree")
local upkeep = require("workspace.guard.upkeep")
local uv = require("luv")

---One changed path.
---@class Change
---@field name string
---@field action ChangeAction
---@field shell boolean all of it came while the session's own commands ran
---@field stray? boolean and their text does not account for it
---@field lost? Loss
---@field shown? boolean its whole diff is in the text for the model
---@field seen? boolean so is all else that the session had not seen of the file
---@field relayed? boolean the host will show it, so a notice only says who made it
---@field event? Event
---@field file? ReadFile
---@field before? Snapshot of a read file
---@field state? Snapshot likewise
---@field verdict? "list"|"mute"|"count"|"later"
---@field rank? integer of one that is listed; the highest is the first to lose its line

---What a text for the model covers. It becomes known once that is acknowledged.
---@class ToldChanges
---@field changes Change[]
---@field unread? Unread
---@field head? { from: GitHead, to: GitHead, shell: boolean, stray: boolean? }
---@field gap? CoverageGap
---@field reminder? { kind: Reminder }

---What a check found.
---@class News: ToldChanges
---@field changes Change[] lost edits, read files, the others, what came in commands; each by path
---@field unread Unread those that follow, and that no script is asked about

---@class Tracker
---@field connection integer its client's
---@field session Session absent in `watchkeep watch`, which reads no files
---@field tree Tree
---@field pending Pending
---@field reads Reads
---@field drafts Drafts
---@field others Others
---@field calls Calls
---@field guard Guard
---@field writer? { host: string, session: string, client: string } how the record names the session
---@field opened_at number epoch milliseconds
---@field must_save? boolean it knows what the host could not tell a restarted engine
---@field lost table<string, Change> by name, until told
---@field advised? boolean it has had the standing advice
---@field watched Future settles once the tree is watched
---@field head? GitHead
---@field coverage? Coverage replaced only when a check finds it to be of another kind
---@field gap? CoverageGap the one that it has been told of
---@field reminder? { kind: Reminder }
---@field turn Turn
---@field strays table<string, integer> by name, how often in a row an unread file was listed as a stray change
---@field receipts { id: string, news: News }[] oldest first
---@field queued table<string, ToldChanges> by receipt, what waits in the host for a request
---@field relayed table<string, Change> by path, what the latest check left to the host to show
---@field telling? Future while a check has news that it has neither settled nor put in a receipt
---@field saved? { summary: string, others: integer } stands for what was last saved of it
---@field closed? boolean
local Tracker = {}
Tracker.__index = Tracker

local MAX_RECEIPTS = 8
-- After a very large notice, collect once the step is under way. Later checks allocate too little to
-- start the collector.
local COLLECT_AFTER_CHANGES, COLLECT_AFTER_MS = 5000, 1000

---@param cwd string
---@param project Project
---@param session? Session
---@return Tracker
function Tracker.open(cwd, project, session)
  local connection = session and session.client.connection or 0
  local tree = trees.at(fs.realpath(cwd) or cwd)
  local suspects = Suspects.new(tree)
  local pending = Pending.new(project, tree.root, suspects)
  local tracker = setmetatable({
    session = session,
    connection = connection,
    tree = tree,
    pending = pending,
    reads = Reads.new(tree.root, suspects),
    others = Others.new(),
    guard = Guard.new(),
    writer = session and {
      host = session.client.host_name,
      session = session.id,
      client = ("%d:%d"):format(uv.os_getpid(), connection),
    },
    opened_at = clock.now(),
    lost = {},
    watched = async.spawn(tree.join, tree, pending, connection, project.settings),
    head = tree:head(),
    strays = {},
    turn = Turn.new(false),
    receipts = {},
    queued = {},
    relayed = {},
  }, Tracker)
  tracker.drafts, tracker.calls = Drafts.new(tracker.reads), Calls.new(tracker)
  return tracker
end

---@param name string as a notice has it
---@return string
function Tracker:path_of(name)
  return filepath.is_absolute(name) and name or self.tree.prefix .. name
end

---Whether a file is judged by its content: it is a read file, or is about to be.
---@param name string
---@return boolean
function Tracker:follows(name)
  return self.reads.named[name] ~= nil or self.drafts.named[name] == true
end

---Two clients may use one id at the same time. What was written under it earlier is this session's.
---@param entry RecordEntry
---@return boolean
function Tracker:is_writer(entry)
  local writer = self.writer
  if not (writer and entry.session == writer.session and entry.host == writer.host) then
    return false
  end
  return entry.client == writer.client or assert(entry.time) <= self.opened_at
end

---Whether the session made this version of a file, with nothing in it that it had not seen.
---@param path string
---@param version FileVersion
---@return boolean
function Tracker:made_alone(path, version)
  local entry = record.writers(self.session.root)(path, version)
  return entry ~= nil and self:is_writer(entry) and not entry.mixed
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

---@param head GitHead?
function Tracker:know_head(head)
  self.head = head
  if self.session then
    async.spawn(upkeep.forget_committed, self, self.session:project())
  end
end

---A summary has replaced what the model was told.
function Tracker:compacted()
  self.reminder, self.advised = { kind = "compacted" }, nil
  self.queued = {}
  self.guard:forget_warnings()
end

---Makes `news` known to the session.
---@param news ToldChanges
function Tracker:settle(news)
  for _, change in ipairs(news.changes) do
    local file = change.file
    if change.event then
      self.pending:settle(change.name, change.event)
    end
    if file and change.state then
      file.seen = not change.seen and file.seen or nil
      self.reads:tell(file, change.state, change.shown or change.seen)
    elseif change.action == "unverified" then
      assert(file).unverified = true
    end
    if change.lost and self.lost[change.name] and self.lost[change.name].lost == change.lost then
      self.lost[change.name] = nil
    end
    if not change.stray then
      self.strays[change.name] = nil
    elseif not file and change.verdict == "list" then
      self.strays[change.name] = (self.strays[change.name] or 0) + 1
    end
    local was_read_since = self.reads.named[change.name] ~= file
    if not was_read_since then
      self.turn:count(change)
    end
  end
  local count = #news.changes
  if news.unread then
    self.pending:settle_all(news.unread)
    count = count + news.unread:count()
  end
  self.pending:compact()
  if count >= COLLECT_AFTER_CHANGES then
    async.after(COLLECT_AFTER_MS, function()
      collectgarbage()
      process.release_memory()
    end)
  end
  if news.head then
    self:know_head(self.calls.head_moves:after_own(news.head.to))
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
---@private
---@param id string
---@param settle fun(self: Tracker, news: ToldChanges)
---@return boolean found
function Tracker:redeem(id, settle)
  for index, receipt in ipairs(self.receipts) do
    if receipt.id == id then
      self.receipts = { table.unpack(self.receipts, index + 1) }
      settle(self, receipt.news)
      self.advised = self.advised or not self.reminder
      return true
    end
  end
  return false
end

---The host has the text, and will send it with a request that is yet to come.
---@param id string its receipt, which is acknowledged then
function Tracker:queue(id)
  local function settle(_, news)
    self.queued[id] = news
    self:settle(queued.as_unseen(news))
  end
  local told_by_hold = self.guard:news_of(id)
  if told_by_hold then
    settle(self, told_by_hold)
  else
    self:redeem(id, settle)
  end
end

---@param id string
---@return boolean found
function Tracker:acknowledge(id)
  local told_by_hold, waited = self.guard:acknowledge(id), self.queued[id]
  if waited then
    self.queued[id] = nil
    queued.see(self.reads, waited)
  elseif told_by_hold then
    self:settle(told_by_hold)
  else
    return self:redeem(id, self.settle)
  end
  return true
end

---Takes over where `parent` stands, so that what it was not told yet is told here.
---@param parent Tracker
function Tracker:inherit(parent)
  authorship.settle_known(parent)
  parent.drafts:adopt(parent.pending.events)
  for path, file in pairs(parent.reads.files) do
    if not self.reads.files[path] then
      self.reads:add(file)
    end
  end
  self.others.since = math.min(self.others.since, parent.others.since)
  for name, edit in pairs(parent.others.by_name) do
    self.others:set(self.reads:name_of(parent:path_of(name)), edit)
  end
  if parent.tree == self.tree then
    self.lost = tables.merge(parent.lost)
    self.pending:inherit(parent.pending)
    self.head = parent.calls.head_moves:label(parent.head, self.head) == "shell" and self.head
      or parent.head
  end
end

return Tracker
