-- A check: survey the workspace, ask what is worth telling, and have it worded.
local clock = require("base.clock")
local digest = require("core.digest")
local json = require("base.json")
local notice = require("workspace.notice")
local policy = require("policy")
local survey = require("workspace.survey")
local tables = require("base.tables")
local text = require("base.text")

---@class CheckOptions
---@field full? boolean name every change, not only the listed ones
---@field stopping? boolean the agent is about to end its turn
---@field extraStep? boolean this step was caused by such a check

---@class CheckResult
---@field changes { path: string, action: ChangeAction }[]
---@field notice string|userdata JSON's null if there is nothing to say
---@field receipt string|userdata likewise
---@field summary? string
---@field category? "changes"|"resume"|"activation"
---@field fingerprint? string
---@field throughRevision? integer

-- A script has a deadline, so it judges only this many changes. The rest are counted.
local MAX_JUDGED = 1000

---@type CheckResult
local NOTHING = { changes = {}, notice = json.null, receipt = json.null }

---@param tracker Tracker
---@param change Change
---@return boolean
local function is_ignored(tracker, change)
  local watcher, file = tracker.tree.watcher, change.file
  return file ~= nil and file.name ~= file.path and watcher ~= nil and watcher:ignores(file.name)
end

---@param tracker Tracker
---@param project Project
---@param news News
---@param stopping boolean
---@return ChangesAnswer
local function ask(tracker, project, news, stopping)
  local judged = table.move(news.changes, 1, MAX_JUDGED, 1, {})
  local answer = policy.decide(project, "changes", {
    changes = tables.map(judged, function(change)
      return {
        path = notice.escaped(change.name),
        action = change.action,
        read = change.file ~= nil,
        shell = change.shell,
        ignored = is_ignored(tracker, change),
        listings = tracker.listings and tracker.listings[change.name],
      }
    end),
    more = #news.changes - #judged,
    head = notice.head_facts(news.head),
    gap = news.gap,
    stopping = stopping,
  })
  return answer --[[@as ChangesAnswer]]
end

---Gives each change its verdict, and moves what is dropped out of `news`.
---@param news News
---@param answer ChangesAnswer
---@param room integer how many may be listed
---@return News dropped
local function apply(news, answer, room)
  local verdicts = {}
  for _, verdict in ipairs({ "count", "list", "mute" }) do
    for _, path in ipairs(answer[verdict] or {}) do
      verdicts[path] = verdict
    end
  end
  local kept, dropped = {}, { changes = {} }
  for index, change in ipairs(news.changes) do
    change.verdict = index > MAX_JUDGED and "count" or verdicts[notice.escaped(change.name)]
    if change.file and change.verdict == "count" then
      change.verdict = "list"
    end
    if notice.is_listed(change) and room > 0 then
      room = room - 1
    elseif change.verdict then
      notice.unlist(change)
    end
    table.insert(change.verdict and kept or dropped.changes, change)
  end
  news.changes = kept
  if answer.head == false then
    dropped.head, news.head = news.head, nil
  end
  return dropped
end

---@param news News
---@return string fingerprint
---@return integer? revision of the newest watcher event among them
local function identify(news)
  local parts, revision = { json.encode({ head = news.head, gap = news.gap }) }, nil
  for _, change in ipairs(news.changes) do
    local event, state = change.event, change.state
    if change.verdict ~= "count" then -- the newest revision stands for those
      parts[#parts + 1] = json.encode({ change.name, change.action, state and state.version })
    end
    revision = event and math.max(revision or 0, event.revision) or revision
  end
  parts[#parts + 1] = ("%d %s"):format(#news.changes, revision)
  return digest.sha256(table.concat(parts, "\0")), revision
end

---@param news News
---@param full boolean?
---@return { path: string, action: ChangeAction }[]
local function named(news, full)
  local changes = tables.map(news.changes, function(change)
    local is_named = full or notice.is_listed(change)
    return is_named and { path = change.name, action = change.action } or nil
  end)
  changes[#changes + 1] = news.gap and { path = ".", action = "unverified" }
  return changes
end

---@async
---@param tracker Tracker
---@param project Project
---@param options CheckOptions
---@return CheckResult
return function(tracker, project, options)
  local settings, stopping = project.settings, options.stopping == true
  local may_step = settings.verifyAtTurnStop and tracker.extra_steps < settings.maxExtraSteps
  local deadline = clock.monotonic() + settings.maxWaitMs
  local ordered = options.full and math.maxinteger // 2 or MAX_JUDGED
  local news = (may_step or not stopping) and survey(tracker, settings, deadline, ordered)
  if not news then
    return NOTHING
  end

  local answer = ask(tracker, project, news, stopping)
  tracker:settle(apply(news, answer, settings.maxNoticePaths))
  local has_news = news.changes[1] or news.head or news.gap or news.reminder
  if not has_news or stopping and not answer.extra_step then
    return NOTHING
  end

  local extra_step = stopping or options.extraStep == true
  local worded, summary = notice.write(tracker, project, news, extra_step, deadline)
  local result = { changes = named(news, options.full), notice = worded, summary = summary }
  news.changes = tables.map(news.changes, function(change)
    return change.verdict ~= "later" and change or nil
  end)
  if text.is_blank(worded) then -- a script's way to keep quiet; a model's API may refuse it
    tracker:settle(news)
    return NOTHING
  end
  tracker.extra_steps = tracker.extra_steps + (stopping and 1 or 0)
  result.receipt = tracker:issue_receipt(news)
  if news.reminder then
    result.category = news.reminder.kind == "activated" and "activation" or "resume"
  else
    result.category = "changes"
    result.fingerprint, result.throughRevision = identify(news)
  end
  return result
end
