-- Has the notice worded, and keeps it within its size and its names escaped.
local describe = require("workspace.notice.describe")
local diffs = require("workspace.diffs")
local rooms = require("hosts.hooks.room")
local tables = require("base.tables")
local tally = require("workspace.notice.tally")
local text = require("base.text")
local tuning = require("policy.tuning")
local wording = require("workspace.wording")

local notice = {}

local ATTEMPTS = 5 -- a script whose text never shrinks must not hold up the step
local MIN_ROOM_TO_CUT = 5000 -- only a script that never shrinks needs more, and waiting would not help
local LINE_OVERHEAD = 12 -- about what a script puts around a path
local DIFF_INDENT = 4 -- and before each line of a diff

---@param change Change
---@return boolean
function notice.is_listed(change)
  return change.verdict == "list" or change.verdict == "mute"
end

---A change that has lost its place in the list. A read file or a loss is never counted away.
---@param change Change
function notice.unlist(change)
  change.verdict = (change.file or change.lost) and "later" or "count"
end

---@param news News
---@param facts NoticeFacts
---@param limits NoticeLimits
local function count_the_rest(news, facts, limits)
  local outside, shell, later = {}, {}, 0
  for _, change in ipairs(news.changes) do
    if change.verdict == "count" then
      local counted = change.shell and shell or outside
      counted[#counted + 1] = change.name
    elseif change.verdict == "later" then
      later = later + 1
    end
  end
  tables.extend(outside, news.unread.outside.names)
  tables.extend(shell, news.unread.shell.names)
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
  local room, edits = -excess, {}
  for _, entry in ipairs(entries) do
    edits[#edits + 1] = entry.lost
    edits[#edits + 1] = entry
  end
  for _, edit in ipairs(edits) do
    room = room + text.length(edit.diff or "")
  end
  for _, edit in ipairs(edits) do
    local length = text.length(edit.diff or "")
    if length > room then
      edit.diff = nil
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

---What a host has no room for waits for the next notice, diff and all. Only a change that would not
---fit by itself gives up its diffs.
---@param entries NoticeChange[]
---@param listed Change[]
---@param room HostRoom
---@param excess integer
local function postpone(entries, listed, room, excess)
  if #entries == 1 then
    local with_diff = entries[1].diff and entries[1] or entries[1].lost or {}
    with_diff.diff = nil
  end
  while excess > 0 and #entries > 1 do
    local index = least_wanted(listed)
    local entry = table.remove(entries, index)
    local diff = (entry.diff or "") .. (entry.lost and entry.lost.diff or "")
    local lines = select(2, diff:gsub("\n", ""))
    excess = excess - rooms.measure(room, entry.path .. diff) - LINE_OVERHEAD - lines * DIFF_INDENT
    notice.unlist(table.remove(listed, index))
  end
end

---@param facts NoticeFacts
---@return { path: string }[]
local function names_in(facts)
  local entries = tables.extend({}, facts.changes)
  for _, counted in pairs({ facts.counted, facts.counted_in_shell }) do
    tables.extend(entries, counted.folders)
  end
  local commit = facts.head and facts.head.commit
  if commit then
    tables.extend(entries, { { path = commit.author }, { path = commit.subject } })
  end
  return entries
end

---Whether `worded` tells all that there is to a change. A script may have left any of it out.
---@param worded string
---@param change Change
---@param entry NoticeChange
---@param is_whole boolean? of its diff
---@return boolean
local function shows(worded, change, entry, is_whole)
  if not worded:find(entry.path, 1, true) then
    return false
  elseif entry.added then
    return is_whole == true and entry.diff ~= nil and diffs.is_in(worded, entry.diff)
  elseif entry.line_endings or entry.byte_order_mark then
    local term = entry.line_endings and entry.line_endings:upper() or "BOM"
    return worded:find("%f[%a]" .. term .. "%f[%A]") ~= nil
  end
  local is_new_and_empty = change.action == "created"
    and change.state
    and change.state.content == ""
  local name_says_all = change.action == "deleted" or is_new_and_empty == true
  return name_says_all and worded:find('"' .. entry.path .. '"', 1, true) ~= nil
end

---@param changes Change[]
---@return Change[] listed with lost edits first
local function listed_of(changes)
  local lost, others = {}, {}
  for _, change in ipairs(changes) do
    if notice.is_listed(change) then
      table.insert(change.lost and lost or others, change)
    end
  end
  return tables.extend(lost, others)
end

---Changes that do not fit lose their verdict of "list". Those that are told in full are `shown`.
---@async
---@param tracker Tracker
---@param project Project
---@param news News
---@param extra_step boolean
---@param deadline number monotonic: the check's
---@param room HostRoom? the host's
---@return string? text nil if it must wait for a hook with more room
---@return string? summary
function notice.write(tracker, project, news, extra_step, deadline, room)
  local listed, limits = listed_of(news.changes), tuning.notice(project)
  local entries, whole = describe.changes(tracker, project, listed, deadline)
  local head = describe.head(news.head)
  if head then
    head.commit = describe.commit(tracker, project, head)
  end
  local facts = {
    changes = entries,
    head = head,
    advised = tracker.advised,
    gap = news.gap,
    reminder = news.reminder and news.reminder.kind,
    extra_step = extra_step,
  }
  ---@async
  ---@return NoticeAnswer
  local function ask()
    count_the_rest(news, facts, limits)
    return wording.ask(project, "notice", facts, names_in(facts))
  end
  local answer
  for attempt = 1, ATTEMPTS do
    answer = ask()
    local excess = text.length(answer.text) - limits.chars
    if excess <= 0 or attempt == ATTEMPTS then
      break
    end
    shorten(facts.changes, listed, excess * attempt)
  end
  local worded = text.ellipsize(text.valid(answer.text), limits.chars)
  for attempt = 1, ATTEMPTS do
    if room and rooms.excess(room, worded) > 0 then
      postpone(facts.changes, listed, room, rooms.excess(room, worded) * attempt)
      answer = ask()
      worded = text.ellipsize(text.valid(answer.text), limits.chars)
    end
  end
  if room and rooms.excess(room, worded) > 0 then
    if room.size < MIN_ROOM_TO_CUT then
      return nil
    end
    worded = text.ellipsize(worded, rooms.sure_chars(room))
  end
  for index, change in ipairs(listed) do
    change.shown = shows(worded, change, entries[index], whole[entries[index]])
  end
  return worded, wording.summary(answer.summary, answer.text)
end

return notice
