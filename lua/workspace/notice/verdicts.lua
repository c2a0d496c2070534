-- Asks changes.lua which changes are listed, counted or dropped, and holds its answer to the limits.
local async = require("base.async")
local describe = require("workspace.notice.describe")
local names = require("workspace.names")
local notice = require("workspace.notice")
local policy = require("policy")
local record = require("workspace.record")
local stat = require("core.stat")
local tables = require("base.tables")

local verdicts = {}

-- A script has a deadline, so it is shown this many new changes at a time.
local PAGE = 1000

---How many changes are put to changes.lua. The shipped one would only count those past a page.
---@param project Project
---@return integer
function verdicts.reach(project)
  return policy.is_overridden(project, "changes") and math.maxinteger or PAGE
end

---@param tracker Tracker
---@param change Change
---@return integer? count nil unless this is one more change with no author during a command
local function strays_of(tracker, change)
  local count = change.stray and not change.file and tracker.strays[change.name]
  local path = tracker:path_of(change.name)
  local version = count and stat.version(path)
  if not count or version and record.writers(tracker.session.root)(path, version) then
    return nil
  end
  return count
end

---@param tracker Tracker
---@param change Change
---@return PendingChange
local function facts_of(tracker, change)
  local watcher, file = tracker.tree.watcher, change.file
  local is_watched_read = file ~= nil and file.name ~= file.path
  return {
    path = names.escaped(change.name),
    action = change.action,
    read = file ~= nil,
    shell = change.shell,
    stray = change.stray,
    lost = change.lost and true,
    ignored = is_watched_read and watcher ~= nil and watcher:ignores(change.name),
    listings = tracker.turn.listings[change.name],
    strays = strays_of(tracker, change),
  }
end

---Gives each change its verdict, or none if it is dropped.
---@param changes Change[]
---@param answer ChangesAnswer
---@param room integer how many may be listed
---@return Change[] listed in the order given
local function apply(changes, answer, room)
  local verdict_of, rank_of, ranked = {}, {}, 0
  for _, verdict in ipairs({ "mute", "list", "count" }) do
    for _, path in ipairs(answer[verdict] or {}) do
      if not verdict_of[path] then
        ranked = ranked + 1
        verdict_of[path], rank_of[path] = verdict, ranked
      end
    end
  end
  local wanted = {}
  for _, change in ipairs(changes) do
    local path = names.escaped(change.name)
    local verdict = verdict_of[path]
    change.verdict = verdict == "count" and (change.file or change.lost) and "list" or verdict
    if notice.is_listed(change) then
      change.rank = rank_of[path]
      table.insert(wanted, change)
    end
  end
  table.sort(wanted, function(a, b)
    return a.rank < b.rank
  end)
  for index = room + 1, #wanted do
    notice.unlist(wanted[index])
  end
  return tables.filter(changes, notice.is_listed)
end

---Those listed so far are shown again with each page, so that a later one can take their place.
---@async
---@param tracker Tracker
---@param project Project
---@param news News loses what is dropped
---@param stopping boolean
---@return ToldChanges dropped
---@return boolean earns_extra_step
function verdicts.give(tracker, project, news, stopping)
  local all, listed = news.changes, {}
  local last = math.min(#all, verdicts.reach(project))
  local keeps_head, earns_extra_step = false, false
  for first = 1, math.max(last, 1), PAGE do
    if first > 1 then
      async.sleep(0) -- other sessions have their turn
    end
    local upto = math.min(first + PAGE - 1, last)
    local page = table.move(all, first, upto, #listed + 1, listed)
    local answer = policy.decide(project, "changes", {
      changes = tables.filter_map(page, function(change)
        return facts_of(tracker, change)
      end),
      more = #all - upto + news.unread:count(),
      head = describe.head(news.head),
      gap = news.gap,
      stopping = stopping,
    }) --[[@as ChangesAnswer]]
    listed = apply(page, answer, project.settings.maxNoticePaths)
    keeps_head = keeps_head or answer.head ~= false
    earns_extra_step = earns_extra_step or answer.extra_step == true
  end
  for index = last + 1, #all do
    notice.unlist(all[index])
  end

  local kept, dropped = {}, { changes = {} }
  for _, change in ipairs(all) do
    table.insert(change.verdict and kept or dropped.changes, change)
  end
  news.changes = kept
  if not keeps_head then
    dropped.head, news.head = news.head, nil
  end
  return dropped, earns_extra_step
end

return verdicts
