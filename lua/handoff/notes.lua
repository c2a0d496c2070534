-- Reads a conversation once, message by message, and notes what a gist is made from.
local hosts = require("hosts")
local lineage = require("handoff.lineage")
local lists = require("handoff.lists")
local tables = require("base.tables")
local text = require("base.text")

---None of it is redacted yet.
---@class Notes
---@field count integer of its messages
---@field said { text: string, block: integer, question: string?, is_passed_down: boolean? }[]
---@field inherited Lists what the latest handoff in it listed
---@field previous_language? string that handoff's
---@field todos? Todo[] once the session has a list of its own
---@field steps Message[] one for each command's result, without its output, so that a long log needs little memory
---@field goal? Goal the session's own, as it last stood
---@field is_goal_last boolean
---@field written string[] paths, oldest first
---@field read string[]
---@field unanswered? string
---@field in_a_row integer

---@param notes Notes
---@param said string
---@param question? string the agent's, which this answers
local function note_words(notes, said, question)
  if not text.is_blank(said) then
    table.insert(notes.said, { text = said, block = notes.count, question = question })
    notes.unanswered, notes.in_a_row, notes.is_goal_last = nil, 0, false
  end
end

---@param notes Notes
---@param handoff Message
local function note_handoff(notes, handoff)
  local facts = lineage.of(handoff)
  local language = type(facts.language) == "string" and facts.language or handoff.language
  for _, said in ipairs(lineage.user_messages(handoff)) do
    table.insert(notes.said, { text = said, block = notes.count, is_passed_down = language ~= nil })
  end
  notes.inherited, notes.previous_language = lists.read(handoff), language
  notes.unanswered, notes.in_a_row = nil, math.tointeger(facts.inARow) or 0
  notes.is_goal_last = true
end

---@param notes Notes
---@param message Message
---@param read_todos TodoReader?
local function note_work(notes, message, read_todos)
  for _, call in ipairs(message.calls) do
    tables.extend(call.kind == "write" and notes.written or notes.read, call.paths)
  end
  if read_todos then
    local before = notes.todos or {}
    local after = read_todos(before, message)
    if after ~= before or after[1] then
      notes.todos = after
    end
  end
  for _, result in ipairs(message.results or {}) do
    if result.call and result.call.command then
      local results = { { call = result.call, outcome = result.outcome } }
      local step = { role = "tool", text = "", calls = {}, results = results, is_paired = true }
      table.insert(notes.steps, step)
    end
  end
end

---@param notes Notes
---@param message Message
local function note_talk(notes, message)
  notes.count = notes.count + 1
  if message.role == "handoff" then
    note_handoff(notes, message)
  elseif message.role == "user" then
    note_words(notes, message.text)
  elseif message.role == "assistant" and not text.is_blank(message.text) then
    notes.unanswered = message.text
  end
  for _, call in ipairs(message.calls) do
    local questions = tables.pluck(call.questions or {}, "text")
    if questions[1] then
      notes.unanswered = table.concat(questions, "\n")
    end
  end
  for _, asked in ipairs(message.asked or {}) do
    -- The label of an option may say little without its description.
    local question = table.concat(tables.joined({ asked.question }, asked.meanings), "\n")
    note_words(notes, asked.answer, question)
  end
  if message.goal then
    notes.goal, notes.is_goal_last = message.goal, true
  end
end

---@param host string its name
---@param next_entry fun(): { message: Message? }?
---@return Notes
return function(host, next_entry)
  ---@type Notes
  local notes = {
    count = 0,
    said = {},
    inherited = { todos = {}, commands = {} },
    steps = {},
    is_goal_last = false,
    written = {},
    read = {},
    in_a_row = 0,
  }
  local read_todos = hosts.named(host).todos
  for entry in next_entry do
    if entry.message then
      note_talk(notes, entry.message)
      note_work(notes, entry.message, read_todos)
    end
  end
  return notes
end
