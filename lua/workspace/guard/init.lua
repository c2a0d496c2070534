-- Asks policies/guard.lua whether to hold a call, and remembers what the model has been warned of.
local Runs = require("workspace.guard.runs")
local authors = require("workspace.authors")
local diffs = require("workspace.diffs")
local digest = require("core.digest")
local json = require("base.json")
local names = require("workspace.names")
local policy = require("policy")
local redact = require("redact")
local rooms = require("hosts.hooks.room")
local snapshot = require("workspace.snapshot")
local stakes = require("workspace.guard.stakes")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local wording = require("workspace.wording")

---@class Warning
---@field state Snapshot
---@field git? string
---@field calls? table<string, true> no reason has named the file, so only these calls are excused

---@class Hold
---@field receipt string
---@field warnings table<string, Warning> by path
---@field others Others
---@field shown table<string, OthersEdit> by name, the edits to unread files whose whole diff it has
---@field news ToldChanges what its reason tells

---@class Guard
---@field runs Runs
---@field remains table<string, FileVersion> by path, what the session's calls left of a lost edit
---@field private holds Hold[] those that no request has carried yet, oldest first
---@field private warnings table<string, Warning> by path
local Guard = {}
Guard.__index = Guard

local MAX_FILES, MAX_HOLDS = 50, 64
local MAX_COMMAND_CHARS = 8000
local DIFFS_EARLY_MS = 100 -- they may run over, and a reason without them beats a late one

---@return Guard
function Guard.new()
  return setmetatable({ runs = Runs.new(), remains = {}, holds = {}, warnings = {} }, Guard)
end

---Being told of an edit is one thing, and being told that a git command discards it another.
---@param stake { path: string, state: Snapshot, git: string? }
---@return Warning?
function Guard:warning_of(stake)
  local warning = self.warnings[stake.path]
  local is_valid = warning and snapshot.same(warning.state, stake.state)
  return is_valid and (not stake.git or warning.git == stake.git) and warning or nil
end

---@private
---@param stake { path: string, state: Snapshot, git: string? }
---@param call string? its digest
---@return boolean
function Guard:has_warned(stake, call)
  local warning = self:warning_of(stake)
  return warning ~= nil and (not warning.calls or warning.calls[call] == true)
end

---A model that was told to re-read a long file can only do that in parts.
---@param file ReadFile a draft
---@return boolean
function Guard:has_asked_to_reread(file)
  return file.known ~= nil and self:has_warned({ path = file.path, state = file.known })
end

---@async
---@param tracker Tracker
---@param project Project
---@param listed Stake[]
---@param chars integer of the whole reason
---@param due number monotonic
---@return GuardFile[]
local function describe(tracker, project, listed, chars, due)
  local author_of, compared, files = authors(tracker, project), {}, {}
  for index, stake in ipairs(listed) do
    local is_others, edit = stakes.is_others(stake), stake.edit or {}
    local facts = { path = names.escaped(stake.name), effect = stake.effect, git = stake.git }
    facts.read = stake.file ~= nil or tracker:made_alone(stake.path, stake.state.version)
    facts.unseen, facts.warned = stake.unseen, stake.warned or nil
    if is_others then
      facts = tables.merge(facts, author_of(stake.path, stake.base, stake.state))
      facts.withheld, facts.deleted = stake.secret, stake.state.version == false or nil
      facts.shell = not facts.author and edit.doubtful or nil
      facts.created, facts.repeated = edit.created, facts.shell and edit.repeated
    end
    files[index] = facts
    compared[index] = is_others and { before = stake.base, state = stake.state } or {}
  end
  for index, difference in pairs(diffs.of(project, compared, chars // 2, due - DIFFS_EARLY_MS)) do
    files[index] = tables.merge(files[index], difference)
  end
  return files
end

---@async
---@param project Project
---@param command string?
---@return string?
local function bounded(project, command)
  if command and #command > MAX_COMMAND_CHARS then
    return text.ellipsize(redact.text(project, command), MAX_COMMAND_CHARS)
  end
  return command
end

---The last line stays, since that is where a script marks names and diffs as data.
---@param worded string
---@param chars integer
---@return string
local function fitted(worded, chars)
  if text.length(worded) <= chars then
    return worded
  end
  local lines = text.lines(worded)
  local closing = #lines > 1 and "\n" .. text.ellipsize(lines[#lines], chars // 2) or ""
  return text.ellipsize(worded, chars - text.length(closing)) .. closing
end

---What a reason names is told, as by a notice. It is seen if all that was unseen is in its diff.
---@param tracker Tracker
---@param all Stake[] the first of which `files` describes
---@param files GuardFile[]
---@param reason string
---@param call string its digest
---@return Hold
local function hold_of(tracker, all, files, reason, call)
  local hold = { receipt = digest.uuid(), warnings = {}, others = tracker.others, shown = {} }
  local changes, outside_diffs = {}, reason:gsub("\n +[-+ @][^\n]*", "")
  for index, stake in ipairs(all) do
    local facts, file = files[index], stake.file
    local is_named = facts ~= nil and names.is_in(outside_diffs, facts.path)
    if not stake.warned then
      local state = snapshot.without_content(stake.state)
      hold.warnings[stake.path] =
        { state = state, git = stake.git, calls = not is_named and { [call] = true } or nil }
    end
    if stake.unseen and is_named then
      local is_whole = facts.whole and facts.diff and diffs.is_in(reason, facts.diff)
      hold.shown[stake.name] = is_whole and not file and tracker.others.by_name[stake.name] or nil
      table.insert(changes, {
        name = stake.name,
        event = tracker.pending.events[stake.name],
        file = file,
        before = stake.base,
        state = file and stake.state,
        seen = is_whole and file ~= nil and stake.base == (file.seen or file.known),
      })
    end
  end
  hold.news = { changes = changes }
  return hold
end

---@async
---@param tracker Tracker
---@param project Project
---@param use ToolUse
---@param all Stake[] each gets `warned`
---@param due number monotonic: `maxWaitMs` after the call was announced
---@return Offer? hold
function Guard:ask(tracker, project, use, all, due)
  local call = digest.sha256(use.command or use.patch or json.encode(use.files or {}))
  local named, warned = {}, {}
  for _, stake in ipairs(all) do
    stake.warned = self:has_warned(stake, call)
    if stake.effect or stake.git then
      table.insert(stake.warned and warned or named, stake)
    end
  end
  local unwarned = #tables.filter(named, stakes.is_others)
  local is_asked = unwarned > 0 or policy.is_overridden(project, "guard")
  if not (project.settings.guardEnabled and is_asked) then
    return nil
  end
  local facts = {
    kind = use.kind,
    command = bounded(project, use.command),
    more = math.max(0, unwarned - MAX_FILES),
  }
  local listed = tables.first(tables.extend(named, warned), MAX_FILES)
  local limit, answer, reason = tuning.notice(project).chars, nil, ""
  for _, chars in ipairs(use.room and rooms.sizes_to_try(use.room) or { limit }) do
    facts.chars = math.min(chars, limit)
    facts.files = describe(tracker, project, listed, facts.chars, due)
    answer = wording.ask(project, "guard", facts, facts.files) --[[@as GuardAnswer]]
    if not answer.hold or text.is_blank(answer.text or "") then
      return nil
    end
    reason = fitted(text.valid(answer.text), facts.chars)
    if rooms.excess(use.room, reason) <= 0 then
      break
    end
  end
  local hold = hold_of(tracker, named, facts.files, reason, call)
  self.holds = tables.last(tables.extend(self.holds, { hold }), MAX_HOLDS)
  return {
    text = reason,
    summary = wording.summary(assert(answer).summary, reason),
    receipt = hold.receipt,
  }
end

---Several calls may be held for one file.
---@param earlier Warning?
---@param later Warning
---@return Warning
local function joined(earlier, later)
  if not (earlier and later.calls and snapshot.same(earlier.state, later.state)) then
    return later
  elseif earlier.calls then
    return tables.merge(earlier, later, { calls = tables.merge(earlier.calls, later.calls) })
  end
  return later.git and later.git ~= earlier.git and later or earlier
end

---@param receipt string
---@return ToldChanges? news what a hold's reason tells; nil if the receipt is no hold's
function Guard:news_of(receipt)
  local hold = tables.by_key(self.holds, "receipt")[receipt]
  return hold and hold.news
end

---A request has carried a hold's reason.
---@param receipt string
---@return ToldChanges? news what that told; nil if the receipt is no hold's
function Guard:acknowledge(receipt)
  for index, hold in ipairs(self.holds) do
    if hold.receipt == receipt then
      for path, warning in pairs(hold.warnings) do
        self.warnings[path] = joined(self.warnings[path], warning)
      end
      for name, edit in pairs(hold.shown) do
        if hold.others.by_name[name] == edit then
          hold.others:set(name, tables.merge(edit, { shown = true }))
        end
      end
      return table.remove(self.holds, index).news
    end
  end
  return nil
end

---The warning has been acted on. An edit that someone then puts back is news again, unlike one that
---comes back from a stash.
---@param stake Stake whose edit a call has destroyed
function Guard:spend_warning(stake)
  if not stake.git then
    self.warnings[stake.path] = nil
  end
end

---The model no longer has the reasons.
function Guard:forget_warnings()
  self.warnings = {}
end

return Guard
