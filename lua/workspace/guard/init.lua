-- Asks policies/guard.lua whether to hold a call, and remembers what the model has been warned of.
local authors = require("workspace.authors")
local clock = require("base.clock")
local diffs = require("workspace.diffs")
local digest = require("core.digest")
local log = require("base.log")
local names = require("workspace.names")
local policy = require("policy")
local redact = require("redact")
local snapshot = require("workspace.snapshot")
local stakes = require("workspace.guard.stakes")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class Hold
---@field receipt string
---@field stakes Stake[] of which it warns
---@field news Told what its reason tells

---@class Guard
---@field private holds Hold[] those that no request has carried yet, oldest first
---@field private warnings table<string, { state: Snapshot, git: string? }> by path
local Guard = {}
Guard.__index = Guard

local MAX_FILES, MAX_HOLDS = 50, 64
local MAX_COMMAND_CHARS = 8000
local MAX_SUMMARY_CHARS = 120

---@return Guard
function Guard.new()
  return setmetatable({ holds = {}, warnings = {} }, Guard)
end

---Being told of an edit is one thing, and being told that a git command discards it another.
---@private
---@param stake { path: string, state: Snapshot, git: string? }
---@return boolean
function Guard:has_warned(stake)
  local warning = self.warnings[stake.path]
  return warning ~= nil
    and snapshot.same(warning.state, stake.state)
    and (not stake.git or warning.git == stake.git)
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
---@return GuardFile[]
local function describe(tracker, project, listed)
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
  local room = tuning.notice(project).chars // 2
  local deadline = clock.monotonic() + project.settings.maxWaitMs // 2
  for index, difference in pairs(diffs.of(project, compared, room, deadline)) do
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

---@async
---@param project Project
---@param facts GuardFacts
---@return GuardAnswer
local function decide(project, facts)
  local answer, origin = policy.decide(project, "guard", facts)
  if origin.layer ~= "builtin" and names.are_unescaped(answer.text or "", facts.files) then
    log.rarely("unescaped", 600000, "%s unescapes a name: using the shipped script", origin.file)
    return policy.ask_shipped("guard", tables.merge(facts, { settings = project.settings }))
  end
  return answer
end

---What a reason names is told, as by a notice. It is seen if all that was unseen is in its diff.
---@param tracker Tracker
---@param listed Stake[]
---@param files GuardFile[]
---@param reason string
---@return Told
local function news_in(tracker, listed, files, reason)
  local changes = {}
  for index, stake in ipairs(listed) do
    local facts, file = files[index], stake.file
    if stake.unseen and reason:find(facts.path, 1, true) then
      local is_whole = facts.whole and facts.diff and diffs.is_in(reason, facts.diff)
      table.insert(changes, {
        name = stake.name,
        event = tracker.pending.events[stake.name],
        file = file,
        state = file and stake.state,
        seen = is_whole and file ~= nil and stake.base == (file.seen or file.known),
      })
    end
  end
  return { changes = changes }
end

---@async
---@param tracker Tracker
---@param project Project
---@param use ToolUse
---@param all Stake[] each gets `warned`
---@return Offer? hold
function Guard:ask(tracker, project, use, all)
  local named, warned = {}, {}
  for _, stake in ipairs(all) do
    stake.warned = self:has_warned(stake)
    if stake.effect or stake.git then
      table.insert(stake.warned and warned or named, stake)
    end
  end
  local unwarned = #tables.filter(named, stakes.is_others)
  local is_asked = unwarned > 0 or policy.is_overridden(project, "guard")
  if not (project.settings.guardEnabled and is_asked) then
    return nil
  end
  local listed = tables.first(tables.extend(named, warned), MAX_FILES)
  local facts = {
    kind = use.kind,
    command = bounded(project, use.command),
    files = describe(tracker, project, listed),
    more = math.max(0, unwarned - MAX_FILES),
  }
  local answer = decide(project, facts)
  if not answer.hold or text.is_blank(answer.text or "") then
    return nil
  end
  local reason = text.ellipsize(text.valid(answer.text), tuning.notice(project).chars)
  local summary = text.collapse(answer.summary or reason:match("[^\n]+"))
  local hold = { receipt = digest.uuid(), stakes = named }
  hold.news = news_in(tracker, listed, facts.files, reason)
  self.holds = tables.last(tables.extend(self.holds, { hold }), MAX_HOLDS)
  return {
    text = reason,
    summary = text.ellipsize(text.valid(summary), MAX_SUMMARY_CHARS),
    receipt = hold.receipt,
  }
end

---A request has carried a hold's reason.
---@param receipt string
---@return Told? news what that told; nil if the receipt is no hold's
function Guard:acknowledge(receipt)
  for index, hold in ipairs(self.holds) do
    if hold.receipt == receipt then
      for _, stake in ipairs(hold.stakes) do
        self.warnings[stake.path] =
          { state = snapshot.without_content(stake.state), git = stake.git }
      end
      return table.remove(self.holds, index).news
    end
  end
  return nil
end

---The model no longer has the reasons.
function Guard:forget_warnings()
  self.warnings = {}
end

return Guard
