-- The person's own sentences that read like rules, noted as their conversation joins the backlog.
-- They stand in for a pass that has not run yet, and tell a pass over older talk what came later.
-- It blocks.
local digest = require("core.digest")
local failure = require("base.failure")
local files = require("memory.backlog_files")
local fs = require("base.fs")
local injection = require("policy.injection")
local ledger = require("memory.ledger")
local policy = require("policy")
local private = require("place.private")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")

---@class Statement
---@field id string
---@field session string
---@field worktree? string as in `Backlog`
---@field seq integer of its message
---@field time number
---@field text string redacted
---@field kind "rule"|"request"|"correction"
---@field about? string the text of the statement that it corrects
---@field is_read? boolean a pass has taken it in

---@class PickedStatement: FoundStatement
---@field source PendingMessage
---@field steers boolean

local statements = {}

local KEPT = 100
local MAX_CHARS = 1000 -- whatever a script answers
local MESSAGES_SEARCHED = 100 -- of those that arrive at once

---@param project Project
---@return string
local function path_of(project)
  return ledger.folder(project) .. "/statements.json"
end

---@param project Project
---@return Statement[] oldest first
local function read(project)
  return (state.read(path_of(project)) or {}).statements or {}
end

---The words of a statement that has gone, perhaps with a private session, stay in no correction.
---@param project Project
---@param list Statement[]
local function write(project, list)
  local by_text = tables.by_key(list, "text")
  for _, statement in ipairs(list) do
    statement.about = by_text[statement.about] and statement.about or nil
  end
  if list[1] then
    failure.check(state.write(path_of(project), { statements = list }))
  else
    failure.check(fs.remove(path_of(project)))
  end
end

---@param project Project
---@param keep fun(statement: Statement): any
local function keep_only(project, keep)
  local list = read(project)
  local kept = tables.filter(list, keep)
  if #kept < #list then
    write(project, kept)
  end
end

---Differs whenever they may have changed. It costs one `stat` call.
---@param project Project
---@return string? version nil while there are none
function statements.version(project)
  return fs.stamp(path_of(project))
end

---@param project Project
---@return Statement[] oldest first
function statements.list(project)
  return tables.filter(read(project), function(statement)
    return not private.is_private(statement.session)
  end)
end

---@param project Project
---@param session string
---@return EarlierStatement[]
local function earlier_than_now(project, session)
  local task = files.read(ledger.folder(project), session).task
  local last = task and task.requests[#task.requests]
  return tables.filter_map(statements.list(project), function(statement)
    local is_last = statement.session == session and last ~= nil and statement.seq == last.seq
    return { text = statement.text, is_last = is_last }
  end)
end

---@param project Project
---@param session string
---@param messages PendingMessage[] about to be stored
---@return PickedStatement[]
function statements.pick(project, session, messages)
  local own = {} ---@type { source: PendingMessage, text: string }[]
  for _, message in ipairs(messages) do
    if message.role == "user" then
      table.insert(own, { source = message, text = message.text })
    end
    for _, asked in ipairs(message.asked or {}) do
      table.insert(own, { source = message, text = asked.answer })
    end
  end
  own = tables.last(own, MESSAGES_SEARCHED)
  if not own[1] then
    return {}
  end
  -- Not logged, or the decision log would hold all that the person says.
  local answer = policy.preview(project, "statements", {
    earlier = earlier_than_now(project, session),
    messages = tables.pluck(own, "text"),
  })
  return tables.filter_map(tables.last(answer.statements, KEPT), function(found)
    local said = own[found.message]
    local is_quoted = said and found.text ~= "" and said.text:find(found.text, 1, true)
    if not is_quoted or text.length(found.text) > MAX_CHARS then
      return nil
    end
    return tables.merge(
      found,
      { source = said.source, steers = injection.find(project, found.text) ~= nil }
    )
  end)
end

---Requests give way first, since they are the least likely to be rules.
---@param list Statement[]
---@return Statement[]
local function bounded(list)
  local excess = #list - KEPT
  local kept = tables.filter(list, function(statement)
    if excess > 0 and statement.kind == "request" then
      excess = excess - 1
      return false
    end
    return true
  end)
  return tables.last(kept, KEPT)
end

---@param list Statement[]
---@param statement Statement
local function insert_by_time(list, statement)
  local place = #list + 1
  while place > 1 and list[place - 1].time > statement.time do
    place = place - 1
  end
  table.insert(list, place, statement)
end

---The caller holds the ledger's lock, as for all that follows.
---@param project Project
---@param stored Backlog
---@param picked PickedStatement[] those whose message was not stored are passed over
function statements.add(project, stored, picked)
  picked = tables.filter(picked, function(found)
    return found.source.seq
  end)
  if not picked[1] then
    return
  end
  local list = read(project)
  for _, found in ipairs(picked) do
    local seq = found.source.seq
    local id = digest.sha256(table.concat({ stored.session, seq, found.text }, " ")):sub(1, 12)
    -- A correction that cannot be shown takes its rule along, or that would seem to stand.
    list = tables.filter(list, function(statement)
      return statement.id ~= id and not (found.steers and statement.text == found.about)
    end)
    if not found.steers then
      insert_by_time(list, {
        id = id,
        session = stored.session,
        worktree = stored.worktree,
        seq = seq,
        time = found.source.time,
        text = found.text,
        kind = found.kind,
        about = found.about,
      })
    end
  end
  write(project, bounded(list))
end

---@param project Project
---@param session string
---@param seqs table<integer, boolean> of messages that have left the backlog
function statements.mark_read(project, session, seqs)
  local list, has_changed = read(project), false
  for _, statement in ipairs(list) do
    if statement.session == session and seqs[statement.seq] then
      statement.is_read, has_changed = true, true
    end
  end
  if has_changed then
    write(project, list)
  end
end

---@param project Project
---@param session string
---@param first integer a `seq`
---@param last integer
function statements.drop(project, session, first, last)
  keep_only(project, function(statement)
    return statement.session ~= session or statement.seq < first or statement.seq > last
  end)
end

---Those that have been read are of use only while something older is pending.
---@param project Project
---@param oldest number the time of the oldest pending message
function statements.drop_read(project, oldest)
  keep_only(project, function(statement)
    return not statement.is_read or statement.time > oldest
  end)
end

---@param project Project
---@param session string
---@return integer count of those that state or correct a rule, and that no pass has read
function statements.count_rules(project, session)
  return #tables.filter(read(project), function(statement)
    return statement.session == session and statement.kind ~= "request" and not statement.is_read
  end)
end

---@param list Statement[] oldest first
---@param max_chars integer
---@return Statement[] newest as many as fit, so that no rule outlasts its correction
function statements.newest_within(list, max_chars)
  local count = 0
  while count < #list do
    max_chars = max_chars - text.length(list[#list - count].text)
    if max_chars < 0 then
      break
    end
    count = count + 1
  end
  return tables.last(list, count)
end

return statements
