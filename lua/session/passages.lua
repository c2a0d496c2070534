-- What a model is shown of one message, as passages that each have one speaker. session/render.lua
-- heads and escapes them.
local redact = require("redact")
local showing = require("session.showing")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class ShownPassage
---@field role string "user", "assistant" or "tool"
---@field text string redacted
---@field is_markup? boolean it opens with a mark, so it needs no heading after another of its role

---What one prompt has shown so far, so that it is not shown again. It starts as `{}`.
---@class Seen
---@field role? string that of the last heading
---@field last_call? string the key of the call that was shown last, if nothing has followed it
---@field awaited? table<string, true> the keys of calls that were shown, until their results are
---@field output? string the latest of results
---@field todos? table[]
---@field goal? Goal

---@class PassageList
---@field project Project
---@field seen Seen
---@field redacted Redactor
---@field passages ShownPassage[]
local PassageList = {}
PassageList.__index = PassageList

local EARLIER_OUTPUT_CHARS = 4000

---@param call ShownCall
---@return string
local function key_of(call)
  return call.command or call.name .. " " .. table.concat(call.paths, " ")
end

---@param role "user"|"assistant"|"tool"
---@param shown string
---@param is_markup? boolean
function PassageList:add(role, shown, is_markup)
  local last = self.passages[#self.passages]
  if is_markup and last and last.role == role and role == "assistant" then
    last.text = last.text .. "\n" .. shown
  else
    table.insert(self.passages, { role = role, text = shown, is_markup = is_markup })
  end
  self.seen.last_call = nil
end

---@param step "user"|"assistant"
---@param said string
---@return string? shown
function PassageList:cut(step, said)
  if text.is_blank(said) then
    return nil
  end
  local facts = { step = step, text = self.redacted(text.trim(text.valid(said))) }
  local shown = showing.decide(self.project, facts).text
  return shown ~= "" and shown or nil
end

---@param role "user"|"assistant"
---@param said string
function PassageList:words(role, said)
  local shown = self:cut(role, said)
  if shown then
    self:add(role, shown)
  end
end

---@param call ShownCall
---@param detail string?
---@return string
function PassageList:call_line(call, detail)
  local line = tuning.fill(tuning.marks(self.project).tool_call, { name = call.name })
  if not detail or detail == "" then
    return line
  end
  return line .. (text.starts_with(detail, "\n") and "" or " ") .. detail
end

---@param logged AnyCall
---@param is_inner boolean? then the program that made it may have shown it
function PassageList:call(logged, is_inner)
  local seen, call = self.seen, showing.call(self.project, logged, self.redacted)
  if is_inner and seen.awaited[key_of(call)] then
    return
  end
  local facts = { step = "call", call = call, earlier_todos = call.todos and seen.todos }
  local detail = showing.decide(self.project, facts).text
  seen.todos = call.todos or seen.todos
  if detail then
    self:add("assistant", self:call_line(call, detail), true)
    seen.last_call, seen.awaited[key_of(call)] = key_of(call), true
  end
end

---@param result CallResult
---@param call ShownCall?
---@return string? mark none where success goes without saying
function PassageList:outcome(result, call)
  local marks = tuning.marks(self.project)
  if result.outcome == "failed" then
    return result.exit_code and tuning.fill(marks.exit, { code = result.exit_code }) or marks.failed
  elseif result.outcome == "running" then
    return marks.running
  end
  return result.outcome and call and call.kind == "shell" and marks.ok or nil
end

---@param call ShownCall
---@param was_shown boolean?
---@return string
function PassageList:reminder(call, was_shown)
  local detail = showing.decide(self.project, { step = "call", call = call }).text
  if detail and (was_shown or call.kind ~= "shell") then
    detail = text.ellipsize(text.collapse(detail), tuning.conversation(self.project).reminder_chars)
  end
  return self:call_line(call, detail)
end

---@param message Message
---@param result CallResult
function PassageList:result(message, result)
  local seen = self.seen
  local call = result.call and showing.call(self.project, result.call, self.redacted)
  local key = call and key_of(call) or ""
  local was_shown = seen.awaited[key]
  seen.awaited[key] = result.outcome == "running" and was_shown or nil
  local shown = showing.decide(self.project, {
    step = "result",
    text = showing.output(message, result, self.redacted),
    call = call,
    outcome = result.outcome,
    follows_call = seen.last_call == key,
    earlier_output = seen.output,
  }).text
  local mark = self:outcome(result, call)
  if not shown or (shown == "" and not mark) then
    return
  end
  local lines = {}
  if call and seen.last_call ~= key then
    table.insert(lines, self:reminder(call, was_shown))
  elseif call and shown == "" then
    return self:add("assistant", assert(mark), true)
  end
  table.insert(lines, mark)
  if shown ~= "" then
    table.insert(lines, shown)
    seen.output = text.tail((seen.output or "") .. "\n" .. shown, EARLIER_OUTPUT_CHARS)
  end
  self:add("tool", table.concat(lines, "\n"))
end

---The question and what its options meant are the model's words, so they stay under its heading.
---@param asked Asked[]
function PassageList:answers(asked)
  for _, item in ipairs(asked) do
    self:words("assistant", table.concat(tables.joined({ item.question }, item.meanings), "\n"))
    self:words("user", item.answer)
  end
end

---@param goal Goal
function PassageList:goal(goal)
  local before = self.seen.goal or {}
  local is_new = goal.objective ~= before.objective
  if is_new or goal.status ~= before.status or goal.reason ~= before.reason then
    local status = text.escape(self.redacted(goal.status))
    local words = { tuning.fill(tuning.marks(self.project).goal, { status = status }) }
    words[#words + 1] = is_new and self:cut("user", goal.objective) or nil
    words[#words + 1] = goal.reason and self:cut("assistant", "(" .. goal.reason .. ")")
    self:add("assistant", table.concat(words, " "), true)
  end
  self.seen.goal = goal
end

---@param project Project
---@param message Message|PendingMessage not a handoff
---@param by_request? boolean as for `redact.or_fail`
---@param seen Seen
---@return ShownPassage[]
return function(project, message, by_request, seen)
  local self = setmetatable({ project = project, seen = seen, passages = {} }, PassageList)
  seen.awaited = seen.awaited or {}
  self.redacted = function(said)
    return said == "" and said or redact.or_fail(project, said, by_request)
  end
  for _, passage in ipairs(message.rest or {}) do
    self:add(passage.role, self.redacted(passage.text))
  end
  if message.role ~= "tool" then
    self:words(message.role --[[@as "user"|"assistant"]], message.text)
  end
  for _, call in ipairs(message.calls) do
    self:call(call, message.is_inner)
  end
  if message.goal then
    self:goal(message.goal)
  elseif message.asked then
    self:answers(message.asked)
  elseif message.results then
    for _, result in ipairs(message.results) do
      self:result(message, result)
    end
  elseif message.role == "tool" then
    self:result(message, {})
  end
  return self.passages
end
