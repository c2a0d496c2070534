-- Has the notice worded, and keeps it within its size and its names escaped.
local diffs = require("workspace.diffs")
local json = require("base.json")
local log = require("base.log")
local policy = require("policy")
local stat = require("core.stat")
local tables = require("base.tables")
local tally = require("workspace.tally")
local text = require("base.text")
local tuning = require("policy.tuning")

local notice = {}

local MAX_NAME_CHARS = 4096 -- any path, unless it is full of escapes
local LONGEST_ESCAPE = 6
local MAX_SUMMARY_CHARS = 120 -- one line in the host's display; no model sees it
local ATTEMPTS = 5 -- a script whose text never shrinks must not hold up the step
local LINE_OVERHEAD = 12 -- about what a script puts around a path

---As scripts see a name: escaped as inside a JSON string.
---@param name string
---@return string
function notice.escaped(name)
  local escaped = text.escape(text.valid(name))
  if text.length(escaped) <= MAX_NAME_CHARS then
    return escaped
  end
  return text.escape(text.ellipsize(text.valid(name), MAX_NAME_CHARS // LONGEST_ESCAPE))
end

---@param move { from: GitHead, to: GitHead, shell: boolean }?
---@return HeadMove?
function notice.head_facts(move)
  ---@param head GitHead
  ---@return GitPosition
  local function position(head)
    return tables.merge(head, { branch = head.branch and notice.escaped(head.branch) })
  end
  return move and { from = position(move.from), to = position(move.to), shell = move.shell }
end

---@param change Change
---@return boolean
function notice.is_listed(change)
  return change.verdict == "list" or change.verdict == "mute"
end

---A change that has lost its place in the list. A read file is never counted away.
---@param change Change
function notice.unlist(change)
  change.verdict = change.file and "later" or "count"
end

---@param tracker Tracker
---@param change Change
---@return string? session the other one whose logged write made this very version
local function author_of(tracker, change)
  local path = change.file and change.file.path or tracker.tree.prefix .. change.name
  local write = tracker.tree.authors[path]
  -- Two clients may use one id.
  if
    not write or write.session == tracker.session.id and write.connection == tracker.connection
  then
    return nil
  end
  local version = change.state and change.state.version or not change.file and stat.version(path)
  return version == write.version and notice.escaped(write.session) or nil
end

---@param change Change
---@return boolean
local function is_withheld(change)
  local has_text = change.action == "modified" or change.action == "created"
  return has_text and change.file ~= nil and change.file.secret == true
end

---@async
---@param tracker Tracker
---@param project Project
---@param listed Change[]
---@param deadline number
---@return NoticeChange[]
local function describe(tracker, project, listed, deadline)
  local entries = tables.filter_map(listed, function(change)
    return {
      path = notice.escaped(change.name),
      action = change.action,
      read = change.file ~= nil,
      shell = change.shell,
      still_changing = change.verdict == "mute",
      author = author_of(tracker, change),
      withheld = is_withheld(change) or nil,
    }
  end)
  for index, difference in pairs(diffs.of(project, listed, tuning.notice(project).chars, deadline)) do
    entries[index] = tables.merge(entries[index], difference)
  end
  return entries
end

---@param changes Change[]
---@param facts NoticeFacts
---@param limits NoticeLimits
local function count_the_rest(changes, facts, limits)
  local outside, shell, later = {}, {}, 0
  for _, change in ipairs(changes) do
    if change.verdict == "count" then
      table.insert(change.shell and shell or outside, change.name)
    elseif change.verdict == "later" then
      later = later + 1
    end
  end
  facts.counted, facts.counted_in_shell = tally(outside, limits), tally(shell, limits)
  facts.read_later = later > 0 and later or nil
end

---@param listed Change[]
---@return integer index
local function least_wanted(listed)
  local least = #listed
  for index, change in ipairs(listed) do
    if change.rank > listed[least].rank then
      least = index
    end
  end
  return least
end

---Gives up diffs, the later ones first, and only then paths.
---@param entries NoticeChange[]
---@param listed Change[]
---@param excess integer chars
local function shorten(entries, listed, excess)
  local room = -excess
  for _, entry in ipairs(entries) do
    room = room + text.length(entry.diff or "")
  end
  for _, entry in ipairs(entries) do
    local length = text.length(entry.diff or "")
    if length > room then
      entry.diff = nil
    else
      room = room - length
    end
  end
  while room < 0 and #entries > 1 do
    local index = least_wanted(listed)
    room = room + text.length(table.remove(entries, index).path) + LINE_OVERHEAD
    notice.unlist(table.remove(listed, index))
  end
end

---Whether a name is in `worded` with its escapes undone, or just those of its control characters.
---@param worded string
---@param facts NoticeFacts
---@return boolean
local function unescapes_a_name(worded, facts)
  local entries = tables.extend({}, facts.changes)
  for _, counted in pairs({ facts.counted, facts.counted_in_shell }) do
    tables.extend(entries, counted.folders)
  end
  for _, entry in ipairs(entries) do
    local raw = entry.path:find("\\", 1, true) and json.decode('"' .. entry.path .. '"')
    if raw and raw:find("%c") and worded:gsub("\\", ""):find((raw:gsub("\\", "")), 1, true) then
      return true
    elseif raw and not entry.path:find(raw, 1, true) and worded:find(raw, 1, true) then
      return true
    end
  end
  return false
end

---@param project Project
---@param facts NoticeFacts
---@return NoticeAnswer
local function word(project, facts)
  local answer, origin = policy.decide(project, "notice", facts)
  if origin.layer ~= "builtin" and unescapes_a_name(answer.text, facts) then
    log.rarely("unescaped", 600000, "%s unescapes a name: using the shipped wording", origin.file)
    return policy.ask_shipped("notice", tables.merge(facts, { settings = project.settings }))
  end
  return answer --[[@as NoticeAnswer]]
end

---Changes that do not fit lose their verdict of "list".
---@async
---@param tracker Tracker
---@param project Project
---@param news News
---@param extra_step boolean
---@param deadline number monotonic: the check's
---@return string text
---@return string summary
function notice.write(tracker, project, news, extra_step, deadline)
  local listed, limits = tables.filter(news.changes, notice.is_listed), tuning.notice(project)
  local facts = {
    changes = describe(tracker, project, listed, deadline),
    head = notice.head_facts(news.head),
    gap = news.gap,
    reminder = news.reminder and news.reminder.kind,
    extra_step = extra_step,
  }
  local answer
  for attempt = 1, ATTEMPTS do
    count_the_rest(news.changes, facts, limits)
    answer = word(project, facts)
    local excess = text.length(answer.text) - limits.chars
    if excess <= 0 or attempt == ATTEMPTS then
      break
    end
    shorten(facts.changes, listed, excess * attempt)
  end
  local summary = text.collapse(answer.summary or answer.text:match("[^\n]+") or "")
  return text.ellipsize(text.valid(answer.text), limits.chars),
    text.ellipsize(text.valid(summary), MAX_SUMMARY_CHARS)
end

return notice
