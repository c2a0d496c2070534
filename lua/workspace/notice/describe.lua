-- The facts that notice.lua is given of each listed change: escaped, and redacted.
local authors = require("workspace.authors")
local diffs = require("workspace.diffs")
local names = require("workspace.names")
local redact = require("redact")
local secret_files = require("redact.files")
local stat = require("core.stat")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

local describe = {}

local MAX_SUBJECT_CHARS = 100

---@param move { from: GitHead, to: GitHead, shell: boolean, stray: boolean? }?
---@return HeadMove?
function describe.head(move)
  ---@param head GitHead
  ---@return GitPosition
  local function position(head)
    return tables.merge(head, { branch = head.branch and names.escaped(head.branch) })
  end
  return move
    and {
      from = position(move.from),
      to = position(move.to),
      shell = move.shell,
      stray = move.stray,
    }
end

---The commit that someone else has moved the session's branch to, unless it cannot be redacted.
---@async
---@param tracker Tracker
---@param project Project
---@param move HeadMove
---@return CommitFacts?
function describe.commit(tracker, project, move)
  local id, is_own = move.to.commit, move.shell and not move.stray
  if is_own or not id or id == move.from.commit or move.to.branch ~= move.from.branch then
    return nil
  end
  local commit = tracker.tree:commit(id)
  if not commit or redact.blocked(project) then
    return nil
  end
  local facts = {}
  for _, key in ipairs({ "author", "subject" }) do
    local redacted, problem = redact.attempt(project, commit[key])
    if problem then
      return nil
    end
    facts[key] = text.escape(text.ellipsize(redacted, MAX_SUBJECT_CHARS))
  end
  return facts
end

---@param change Change
---@return boolean
local function is_withheld(change)
  local has_text = change.action == "modified" or change.action == "created"
  return has_text and change.state ~= nil and change.file ~= nil and change.file.secret == true
end

---The session need not have read the file, so nothing has judged it yet.
---@param change Change
---@param sides Snapshot[]
---@return boolean
local function is_loss_withheld(change, sides)
  for _, side in pairs(sides) do
    if side.content and secret_files.is_key(side.content) then
      return true
    end
  end
  return change.file ~= nil and change.file.secret or secret_files.is_secrets_name(change.name)
end

---@async
---@param tracker Tracker
---@param project Project
---@param listed Change[]
---@param deadline number monotonic
---@return NoticeChange[] entries one for each
---@return table<NoticeEdit, boolean> whole whether its diff shows every changed line
function describe.changes(tracker, project, listed, deadline)
  local author_of, entries, compared = listed[1] and authors(tracker, project), {}, {}
  for index, change in ipairs(listed) do
    local file, lost, state = change.file, change.lost, change.state
    local path = file and file.path or tracker:path_of(change.name)
    if not file then
      local version = stat.version(path)
      state = version ~= nil and { version = version } or nil
    end
    ---@type NoticeChange
    local entry = tables.merge(state and author_of(path, change.before, state) or {})
    entry.path, entry.action, entry.read = names.escaped(change.name), change.action, file ~= nil
    entry.shell = change.shell and not entry.author
    entry.stray = (entry.shell or lost) and change.stray or nil
    entry.still_changing = change.verdict == "mute"
    entry.withheld = is_withheld(change) or nil
    if lost then
      entry.lost = tables.merge(author_of(path, lost.before, lost.after), { kept = lost.kept })
      entry.lost.withheld = is_loss_withheld(change, { lost.before, lost.after }) or nil
      if not entry.lost.withheld then
        table.insert(compared, { before = lost.before, state = lost.after, edit = entry.lost })
      end
    end
    entry.host_shows = change.relayed
    if not change.relayed then
      table.insert(compared, { before = change.before, state = change.state, edit = entry })
    end
    entries[index] = entry
  end

  local whole = {}
  for index, difference in
    pairs(diffs.of(project, compared, tuning.notice(project).chars, deadline))
  do
    local edit = compared[index].edit
    whole[edit], difference.whole = difference.whole, nil
    for key, value in pairs(difference) do
      edit[key] = value
    end
  end
  return entries, whole
end

return describe
