-- A check: survey the workspace, ask what is worth telling, and have it worded.
local async = require("base.async")
local clock = require("base.clock")
local digest = require("core.digest")
local json = require("base.json")
local notice = require("workspace.notice")
local record = require("workspace.record")
local relayed = require("workspace.relayed")
local survey = require("workspace.survey")
local tables = require("base.tables")
local text = require("base.text")
local verdicts = require("workspace.notice.verdicts")

---@class CheckOptions
---@field full? boolean name every change, not only the listed ones
---@field stopping? boolean the agent is about to end its turn
---@field extraStep? boolean this step was caused by such a check
---@field room? HostRoom what the host can pass on
---@field quiet_by? number monotonic: the host cannot wait for quiet beyond this
---@field beside? string the receipt of a hold that goes with the notice, and tells of its own files
---@field relays? table<string, true> the paths of the files whose changes the host will show itself

---Written as a list of objects.
---@class NamedChanges
---@field path string[]
---@field action ChangeAction[]

---@class CheckResult
---@field changes NamedChanges
---@field notice string|userdata JSON's null if there is nothing to say
---@field receipt string|userdata likewise
---@field summary? string
---@field category? "changes"|"resume"|"activation"
---@field fingerprint? string
---@field throughRevision? integer

local MAX_RECORDED = 200 -- of one check's changes

---@type CheckResult
local NOTHING =
  { changes = json.columns({ path = {}, action = {} }), notice = json.null, receipt = json.null }

---@param news News
---@return string fingerprint
---@return integer? revision of the newest watcher event among them
local function identify(news)
  local parts, revision =
    { json.encode({ head = news.head, gap = news.gap }) }, news.unread:revision()
  for _, change in ipairs(news.changes) do
    local event, state = change.event, change.state
    if change.verdict ~= "count" then -- the newest revision stands for those
      parts[#parts + 1] = json.encode({ change.name, change.action, state and state.version })
    end
    if event then
      revision = math.max(revision or 0, event.revision)
    end
  end
  parts[#parts + 1] = ("%d %s"):format(#news.changes + news.unread:count(), revision)
  return digest.sha256(table.concat(parts, "\0")), revision
end

---@param news News
---@param full boolean?
---@return NamedChanges
local function named(news, full)
  local paths, actions = {}, {}
  for _, change in ipairs(news.changes) do
    if full or notice.is_listed(change) then
      table.insert(paths, change.name)
      table.insert(actions, change.action)
    end
  end
  if full then
    news.unread:spell_out(paths, actions)
  end
  if news.gap then
    table.insert(paths, ".")
    table.insert(actions, "unverified")
  end
  return json.columns({ path = paths, action = actions })
end

---Other files' changes are entered as having no author, which their writer's entry overrides.
---@param tracker Tracker
---@param project Project
---@param news News
local function record_unread(tracker, project, news)
  local entries = {}
  for _, change in ipairs(news.changes) do
    if #entries == MAX_RECORDED then
      break
    elseif not (change.file or change.lost) then
      table.insert(entries, { path = tracker:path_of(change.name), action = change.action })
    end
  end
  record.add(project.root, entries)
end

---@param news News
---@param told ToldChanges?
local function leave_out(news, told)
  local by_name = tables.by_key(told and told.changes or {}, "name")
  news.changes = tables.filter(news.changes, function(change)
    return change.lost ~= nil or not by_name[change.name]
  end)
end

---Leaves in the news what the notice tells.
---@param tracker Tracker
---@param news News
local function keep_told(tracker, news)
  news.changes = tables.filter(news.changes, function(change)
    if change.relayed and change.verdict ~= "later" then
      tracker.relayed[assert(change.file).path] = change
    end
    return change.verdict ~= "later" and not change.relayed
  end)
end

---@async
---@param tracker Tracker
---@param project Project
---@param options CheckOptions
---@return CheckResult
return function(tracker, project, options)
  local settings, stopping = project.settings, options.stopping == true
  local turn = tracker.turn -- the next may begin while the survey waits
  local may_step = settings.verifyAtTurnStop and turn.extra_steps < settings.maxExtraSteps
  local deadline = clock.monotonic() + settings.maxWaitMs
  tracker.relayed = {} -- what the host has not shown by now is news again
  local news = (may_step or not stopping)
    and survey.news(tracker, settings, deadline, stopping, options.quiet_by)
  if not news then
    return NOTHING
  end

  -- Scripts are waited for, so other messages may come from here on. News is settled by identity,
  -- which spares later reads and events; another check waits in the survey.
  local telling = async.future()
  tracker.telling = telling
  local _ <close> = async.finally(function()
    tracker.telling = nil
    telling:settle(true)
  end)

  tables.extend(news.changes, news.unread:take(verdicts.reach(project)))
  record_unread(tracker, project, news)
  if options.beside then
    leave_out(news, tracker.guard:news_of(options.beside))
  end
  if options.relays then
    relayed.set_apart(tracker, project, news, options.relays)
  end
  local dropped, earns_extra_step = verdicts.give(tracker, project, news, stopping)
  tracker:settle(dropped)
  if not survey.has_any(news) or tracker.closed or stopping and not earns_extra_step then
    return NOTHING
  end

  local extra_step = stopping or options.extraStep == true
  local worded, summary = notice.write(tracker, project, news, extra_step, deadline, options.room)
  if not worded then
    return NOTHING
  end
  local result = { changes = named(news, options.full), notice = worded, summary = summary }
  keep_told(tracker, news)
  if text.is_blank(worded) then -- a script's way to keep quiet; a model's API may refuse it
    tracker:settle(news)
    return NOTHING
  elseif tracker.closed then -- its receipt could never be acknowledged
    return NOTHING
  end
  if stopping then
    turn.extra_steps = turn.extra_steps + 1
  end
  result.receipt = tracker:issue_receipt(news)
  if news.reminder then
    result.category = news.reminder.kind == "activated" and "activation" or "resume"
  else
    result.category = "changes"
    result.fingerprint, result.throughRevision = identify(news)
  end
  return result
end
