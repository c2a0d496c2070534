-- Finds what a session has not been told.
local async = require("base.async")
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
  if event.shell or tracker.muted[name] then
    return false
  end
  local file = tracker.reads.named[name]
  if file then
    return not file.known or file.known.version ~= stat.version(file.path)
  end
  return tracker.pending:action(name, event) ~= nil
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
    for name, event in pairs(tracker.pending.events) do
      if event.at > latest and is_worth_waiting_for(tracker, name, event) then
        latest = event.at
      end
    end
    if latest <= now - quiet_ms or now >= deadline or tracker.closed then
      return
    end
    async.sleep(math.min(latest + quiet_ms, deadline) - now)
  end
end

---@async
---@param tracker Tracker
---@param settings Settings
---@param deadline number
---@return table<string, Change> by name
local function read_changes(tracker, settings, deadline)
  local reads, changes = tracker.reads, {}
  reads:adopt_unconfirmed(tracker.pending.events)
  local last_moment = deadline + REMOTE_GRACE_MS
  reads:each_suspect(
    tracker.session,
    settings,
    last_moment,
    tracker.pending,
    function(file, version)
      if tracker.muted[file.name] then
        return
      end
      local event = tracker.pending.events[file.name]
      local action, state = reads:judge(file, version, event)
      if action then
        changes[file.name] = {
          name = file.name,
          action = action,
          shell = tracker.shell:changed(file, state),
          event = event,
          file = file,
          before = file.known,
          state = state,
        }
      end
    end
  )
  return changes
end

---Puts the `count` lowest names first and in order. Sorting the rest would be most of the cost of
---a large change, and they are only counted.
---@param names string[]
---@param count integer
---@return string[]
local function lowest_first(names, count)
  local low, rest, bar = {}, {}, nil
  for _, name in ipairs(names) do
    if bar and name > bar then
      rest[#rest + 1] = name
    else
      low[#low + 1] = name
      if #low - count == count then
        table.sort(low)
        table.move(low, count + 1, #low, #rest + 1, rest)
        low, bar = tables.first(low, count), low[count]
      end
    end
  end
  table.sort(low)
  return tables.extend(low, rest)
end

---@param tracker Tracker
---@param by_name table<string, Change> the read files' changes
---@return Change[]
local function all_changes(tracker, by_name)
  local pending, files = tracker.pending, tracker.reads.named
  local changes = {}
  for _, change in pairs(by_name) do
    changes[#changes + 1] = change
  end
  for name, event in pairs(pending.events) do
    if not (by_name[name] or tracker.muted[name]) then
      local is_read = files[name] ~= nil
      local action = not is_read and pending:action(name, event)
      if action then
        changes[#changes + 1] = { name = name, action = action, shell = event.shell, event = event }
      elseif is_read or not tracker.receipts[1] then
        -- A file that came and went matters while a notice that names it may yet be acknowledged.
        pending.events[name] = nil
      end
    end
  end
  pending:compact()
  return changes
end

---@param tracker Tracker
---@return { from: GitHead, to: GitHead, shell: boolean }?
local function head_move(tracker)
  local head = tracker.tree:head()
  tracker.head = tracker.head or head
  local known = tracker.head
  if
    not (head and known)
    or head.commit == known.commit
      and head.branch == known.branch
      and head.operation == known.operation
  then
    return nil
  end
  return { from = known, to = head, shell = tracker.shell:moved(known, head) }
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

---@async
---@param tracker Tracker
---@param settings Settings
---@param deadline number monotonic; it waits no longer for quiet or for a scan
---@return News? news nil if there is none; its changes are in no order
function survey.news(tracker, settings, deadline)
  tracker.tree:configure(tracker.connection, settings)
  if tracker.gap == "failed" then
    tracker.tree:retry()
  end
  tracker.shell:await_end()
  await_quiet(tracker, settings.debounceMs, deadline)
  local changes = read_changes(tracker, settings, deadline)
  if missed.make_up(tracker, changes, deadline) then
    changes = read_changes(tracker, settings, math.max(deadline, clock.monotonic()))
  end
  while tracker.telling do -- another check's outcome decides what is news
    tracker.telling:wait()
    changes = read_changes(tracker, settings, math.max(deadline, clock.monotonic()))
  end
  if tracker.closed then
    return nil
  end
  local news = {
    changes = all_changes(tracker, changes),
    head = head_move(tracker),
    gap = new_gap(tracker),
    reminder = tracker.reminder,
  }
  return (news.changes[1] or news.head or news.gap or news.reminder) and news or nil
end

---Read files, then the others, then what the session's own commands did; each by path.
---@param news News
---@param count integer only so many need be in order, beyond the read files
function survey.order(news, count)
  local by_name, read, outside, shell = {}, {}, {}, {}
  for _, change in ipairs(news.changes) do
    by_name[change.name] = change
    table.insert(change.file and read or change.shell and shell or outside, change.name)
  end
  table.sort(read)
  tables.extend(read, lowest_first(outside, count))
  news.changes = tables.filter_map(tables.extend(read, lowest_first(shell, count)), function(name)
    return by_name[name]
  end)
end

return survey
