-- Finds what a session has not been told.
local HeadMoves = require("workspace.calls.head_moves")
local Pending = require("workspace.pending")
local Unread = require("workspace.unread")
local async = require("base.async")
local authorship = require("workspace.authorship")
local clock = require("base.clock")
local missed = require("workspace.missed")
local stat = require("core.stat")
local tables = require("base.tables")

local survey = {}

-- A remote provider has this long beyond `maxWaitMs`, which waiting for quiet may have used up.
local REMOTE_GRACE_MS = 400
local KIND_OF_COVERAGE = { "state", "scan_reason", "error", "recoveries" }

---@param tracker Tracker
---@param name string
---@param event Event
---@return boolean
local function is_worth_waiting_for(tracker, name, event)
  if event.shell or tracker.turn.muted[name] then
    return false
  end
  local file = tracker.reads.named[name]
  if file then
    return not file.known or file.known.version ~= stat.version(file.path)
  end
  return Pending.is_news(name, event)
end

---@async
---@param tracker Tracker
---@param quiet_ms integer
---@param deadline number
local function await_quiet(tracker, quiet_ms, deadline)
  while true do
    tracker:catch_up(deadline)
    local now = clock.monotonic()
    local latest = now - quiet_ms
    if tracker.pending.noticed_at <= latest then
      return
    end
    for name, event in pairs(tracker.pending.events) do
      if event.at > latest and is_worth_waiting_for(tracker, name, event) then
        latest = event.at
      end
    end
    if latest <= now - quiet_ms or now >= deadline or tracker.closed then
      return
    end
    -- There is time for these now, and a large change needs it.
    authorship.settle_known(tracker)
    tracker.pending:names()
    async.sleep(math.max(0, math.min(latest + quiet_ms, deadline) - clock.monotonic()))
  end
end

---@async
---@param tracker Tracker
---@param settings Settings
---@param deadline number
---@param thorough boolean?
---@return table<string, Change> by name
local function read_changes(tracker, settings, deadline, thorough)
  local reads, changes = tracker.reads, {}
  local unfinished = tracker.drafts:withdraw(tracker.calls:reading())
  tracker.must_save = tracker.drafts:adopt(tracker.pending.events) or tracker.must_save
  tracker.drafts:restore(unfinished)
  local options = { thorough = thorough, remote_until = deadline + REMOTE_GRACE_MS }
  for path, found in pairs(tracker.calls:stock(settings, options)) do
    local file = reads.files[path]
    local during = file.latest and file.during
    if tracker.lost[file.name] or not tracker.turn:is_muted(file.name, during ~= nil) then
      changes[file.name] = {
        name = file.name,
        action = found.action,
        shell = during ~= nil,
        stray = during == "stray",
        event = tracker.pending.events[file.name],
        file = file,
        before = file.known,
        state = found.state,
      }
    end
  end
  return changes
end

---@param tracker Tracker
---@param by_name table<string, Change> gets an entry for each, whether or not the file is news
local function add_losses(tracker, by_name)
  for name, loss in pairs(tracker.lost) do
    local beside = { file = tracker.reads.named[name], event = tracker.pending.events[name] }
    by_name[name] = tables.merge(loss, by_name[name] or beside, { lost = loss.lost })
  end
end

---@param change Change
---@return integer
local function rank(change)
  return change.lost and 1 or 2
end

---@param by_name table<string, Change>
---@return Change[] changes lost edits first, and each kind by path
local function in_order(by_name)
  local changes = {}
  for _, change in pairs(by_name) do
    changes[#changes + 1] = change
  end
  table.sort(changes, function(a, b)
    return rank(a) < rank(b) or rank(a) == rank(b) and a.name < b.name
  end)
  return changes
end

---@param tracker Tracker
---@param by_name table<string, Change> the changes that are accounted for
---@return Unread
local function unread_changes(tracker, by_name)
  local pending, files, listings = tracker.pending, tracker.reads.named, tracker.turn.listings
  local outside, shell = { names = {}, events = {} }, { names = {}, events = {} }
  local events, muted = pending.events, tracker.turn.muted
  local names = pending:names()
  for place = 1, #names do
    local name = names[place]
    local event, is_read = events[name], files[name] ~= nil
    local is_open = event and not by_name[name]
    if is_open and (listings[name] or muted[name]) then
      is_open = not tracker.turn:is_muted(name, event.shell or is_read)
    end
    if is_open then
      if not is_read and Pending.is_news(name, event) then
        local part = event.shell and shell or outside
        local index = #part.names + 1
        part.names[index], part.events[index] = name, event
      elseif is_read or not tracker.receipts[1] then
        -- A file that came and went matters while a notice that names it may yet be acknowledged.
        events[name] = nil
      end
    end
  end
  pending:compact()
  return Unread.new(outside, shell)
end

---@param tracker Tracker
---@return { from: GitHead, to: GitHead, shell: boolean, stray: boolean }?
local function head_move(tracker)
  local head = tracker.tree:head()
  tracker.head = tracker.head or head
  local known = tracker.head
  if not (head and known) or HeadMoves.is_same(head, known) then
    return nil
  end
  local during = tracker.calls.head_moves:label(known, head)
  return { from = known, to = head, shell = during ~= nil, stray = during == "stray" }
end

---@param tracker Tracker
---@return CoverageGap? gap unless the session has been told of it
local function new_gap(tracker)
  local coverage, last = tracker.tree:coverage(), tracker.coverage or {}
  for _, key in ipairs(KIND_OF_COVERAGE) do
    if coverage[key] ~= last[key] then
      tracker.coverage = coverage
    end
  end
  local gap
  if coverage.state == "failed" or coverage.state == "too_large" then
    gap = coverage.state
  elseif coverage.unreadable > 0 then
    gap = "unreadable"
  else
    tracker.gap = nil
  end
  return gap ~= tracker.gap and gap or nil --[[@as CoverageGap?]]
end

---@param news News
---@return boolean
function survey.has_any(news)
  return (news.changes[1] or news.head or news.gap or news.reminder) ~= nil
    or news.unread:count() > 0
end

---@async
---@param tracker Tracker
---@param settings Settings
---@param deadline number monotonic; it waits no longer for quiet or for a scan
---@param thorough boolean? stat every read file, whatever the watcher says
---@param quiet_by number? monotonic: an earlier end to the wait for quiet
---@return News? news nil if there is none; the changes to unread files are all in `unread`
function survey.news(tracker, settings, deadline, thorough, quiet_by)
  tracker.tree:configure(tracker.connection, settings)
  if tracker.gap == "failed" then
    tracker.tree:retry()
  end
  tracker.calls:await_end()
  await_quiet(tracker, settings.debounceMs, math.min(deadline, quiet_by or deadline))
  local changes = read_changes(tracker, settings, deadline, thorough)
  if missed.make_up(tracker, changes, deadline) then
    changes = read_changes(tracker, settings, math.max(deadline, clock.monotonic()), thorough)
  end
  while tracker.telling do -- another check's outcome decides what is news
    tracker.telling:wait()
    changes = read_changes(tracker, settings, math.max(deadline, clock.monotonic()), thorough)
  end
  if tracker.closed then
    return nil
  end
  add_losses(tracker, changes)
  local news = {
    changes = in_order(changes),
    unread = unread_changes(tracker, changes),
    head = head_move(tracker),
    gap = new_gap(tracker),
    reminder = tracker.reminder,
  }
  return survey.has_any(news) and news or nil
end

return survey
