-- Words the part of a briefing that stands in for a pass: what the person has said in other sessions
-- that reads like a rule. It blocks, so memory/briefing.lua runs it in a job.
local briefing_text = require("memory.briefing_text")
local clock = require("base.clock")
local framing = require("model.framing")
local ledger = require("memory.ledger")
local redact = require("redact")
local scopes = require("memory.scopes")
local statements = require("memory.statements")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local words_in = require("base.words")

---@class Listener
---@field session string
---@field heard string[] the ids of the statements that it has been given
---@field is_opening boolean its first turn is not over; after that it gets only corrections
---@field inherited? string what hooks have told it all the same
---@field max_chars? integer
---@field window? integer tokens of its model's context window

local briefing_statements = {}

local TAG = "project-statements"
local TAGS = tables.merge(briefing_text.TAGS, { [TAG] = true })

---A pass rewords what it keeps, so the two texts are compared by their words.
---@param project Project
---@return fun(statement: Statement): boolean
local function resembles_forgotten(project)
  local forgotten = tables.filter_map(scopes.forgotten(project), words_in)
  local least_share = tuning.memory(project).forgotten_share
  return function(statement)
    local said = words_in(statement.text)
    for _, words in ipairs(forgotten) do
      local shared = #tables.common_keys(words, said)
      local fewer = math.min(#tables.sorted_keys(words), #tables.sorted_keys(said))
      if shared > 0 and shared >= least_share * fewer then
        return true
      end
    end
    return false
  end
end

---@param project Project
---@param listener Listener
---@return Statement[] oldest first
local function due_to(project, listener)
  local heard, worktree = tables.set(listener.heard), ledger.worktree(project)
  local due, known, has_unread = {}, {}, false
  local requests_since = clock.now() - tuning.memory(project).one_task_ms
  local is_forgotten ---@type fun(statement: Statement): boolean
  for _, statement in ipairs(statements.list(project)) do
    local inherits = (listener.inherited or ""):find(text.quote(statement.text), 1, true)
    local is_near = statement.worktree == worktree and statement.time > requests_since
    local is_in_reach = statement.kind == "rule" or (statement.kind == "request" and is_near)
    -- One that a pass has read is in the memory, but may be the later word on one that is not.
    local is_news = listener.is_opening and is_in_reach and (has_unread or not statement.is_read)
    if heard[statement.id] or inherits then
      known[statement.text] = true
    elseif statement.session ~= listener.session and (is_news or known[statement.about]) then
      is_forgotten = is_forgotten or resembles_forgotten(project)
      if known[statement.about] or not is_forgotten(statement) then
        known[statement.text], has_unread = true, true
        table.insert(due, statement)
      end
    end
  end
  return due
end

---@param project Project
---@param due Statement[]
---@return string
local function section(project, due)
  local wording = tuning.briefing_statements(project)
  local lines = tables.filter_map(due, function(statement)
    local said = text.quote((redact.text(project, statement.text)))
    return ("- %s: %s"):format(clock.date(statement.time), said)
  end)
  local enclosed = framing.enclose(TAG, table.concat(lines, "\n"), TAGS)
  return table.concat({ "## " .. wording.heading, wording.preface, enclosed }, "\n\n")
end

---@param project Project
---@param listener Listener
---@return { text: string, heard: string[] } text "" if nothing is due, or nothing fits
---@return boolean is_complete false if there was no room
function briefing_statements.next(project, listener)
  -- They are conversation, which goes to no model while the team's patterns cannot be applied.
  local due = redact.blocked(project) and {} or due_to(project, listener)
  local limits = tuning.memory(project)
  local share = listener.window and math.floor(listener.window * limits.statement_share)
  due = statements.newest_within(due, math.min(limits.statement_chars, share or math.maxinteger))
  local said = due[1] and section(project, due) or ""
  if text.length(said) > (listener.max_chars or math.huge) then
    return { text = "", heard = listener.heard }, false
  end
  return { text = said, heard = tables.joined(listener.heard, tables.pluck(due, "id")) }, true
end

return briefing_statements
