-- Puts a question to each layer in turn, down to the embedded script.
local builtin = require("script.builtin")
local contract = require("script.contract")
local marshal = require("core.marshal")
local run = require("policy.sandbox.run")
local shape = require("policy.shape")
local tables = require("base.tables")
local text = require("base.text")

---@class Verdict
---@field answer? table none if even the embedded script failed
---@field problem? string why it did
---@field by? integer the index of the script that answered; none for the embedded one
---@field faults Fault[]
---@field sound table<integer, true> the scripts that ran, as they are now, without a fault

---@class Question
---@field name string
---@field scripts Script[]
---@field max_bytes integer of an answer
---@field verdict Verdict

local chain = {}

local ANSWER_ALLOWANCE_BYTES = 1 << 20
-- Finding a fault's line repeats the call, which must not turn a bad answer into an overrun.
local MAX_REPEATED_SECONDS, MAX_TRACED_LINES = 0.08, 5000
local NEXT_UNDECLARED = " (to ask the layer below, begin with function(facts, next))"

---@param script Script
---@return boolean ok
---@return function|Fault
function chain.load_decision(script)
  local ok, decision = run.load(script)
  if ok and type(decision) ~= "function" then
    local message = "must return function(facts, next), not " .. shape.describe(decision)
    return false, run.fault(script.file, "load", message)
  end
  return ok, decision
end

---Lua's string functions cut by bytes, and half a character would spoil a model request.
---@param value table
---@return string? problem why JSON, which the log and the host take, could not hold it
local function mend_text(value)
  local is_list, problem = shape.is_list(value), nil
  for key, member in next, value do
    if not is_list and type(key) ~= "string" then
      return "a table in the answer is neither a list nor keyed by names"
    elseif type(member) == "string" then
      value[key] = text.valid(member)
    elseif type(member) == "table" then
      problem = problem or mend_text(member)
    end
  end
  return problem
end

---Scripts are pure, so the call can be repeated to see where it returned.
---@param file string
---@param call fun()
---@return integer? line
local function line_of_return(file, call)
  local line, traced = nil, 0
  debug.sethook(function()
    local frame = debug.getinfo(2, "Sl")
    line, traced = frame.source == "@" .. file and frame.currentline or line, traced + 1
    if traced > MAX_TRACED_LINES then
      line = nil
      debug.sethook()
    end
  end, "l")
  pcall(call)
  debug.sethook()
  return line
end

---A layer can be asked more than once for one answer, and would then fail the same way again.
---@param verdict Verdict
---@param fault Fault
local function note_once(verdict, fault)
  for _, noted in ipairs(verdict.faults) do
    if noted.file == fault.file and noted.line == fault.line and noted.message == fault.message then
      return
    end
  end
  table.insert(verdict.faults, fault)
end

---@type fun(question: Question, index: integer, facts: string): table, integer?
local ask

---@param question Question
---@param index integer
---@param facts string encoded
---@return table facts a copy, so that a script which changes them and then fails does no harm
---@return fun(facts: table?): table next
local function arguments_for(question, index, facts)
  return marshal.decode(facts),
    function(changed)
      if changed == nil then
        return (ask(question, index + 1, facts))
      end
      local copy, problem = run.plain(changed, question.max_bytes)
      problem = problem or shape.check_facts(question.name, copy, true)
      if problem then
        error("next was given bad facts: " .. problem, 2)
      elseif not (copy.settings and copy.now) then
        local original = marshal.decode(facts)
        copy.settings, copy.now = copy.settings or original.settings, copy.now or original.now
      end
      local ok, answer = pcall(ask, question, index + 1, marshal.encode(copy))
      if not ok then
        error("next was given bad facts: " .. (shape.check_facts(question.name, copy) or answer), 2)
      end
      return answer
    end
end

---@param question Question
---@param index integer
---@param facts string
---@return table? answer none if the script passes or fails
local function ask_script(question, index, facts)
  local script, verdict = question.scripts[index], question.verdict
  local ok, decision = chain.load_decision(script)
  verdict.sound[index] = ok or nil
  if not ok then
    note_once(verdict, decision --[[@as Fault]])
    ok, decision =
      chain.load_decision({ file = script.file, source = script.last_good, problem = "" })
    if not ok then
      return nil
    end
  end
  ---@cast decision function
  local began = os.clock()
  local called, result =
    run.protected(script.file, "call", decision, arguments_for(question, index, facts))
  local fault = not called and result or nil
  if called and result ~= nil then
    local answer, problem = run.plain(result, question.max_bytes)
    problem = problem and "the answer is unusable: " .. problem
      or shape.check_answer(question.name, answer)
      or mend_text(answer)
    if not problem then
      return answer
    end
    fault = run.fault(script.file, "call", problem)
  end
  -- A bad answer, or an error in a tail call, comes without a line.
  if fault and not fault.line and os.clock() - began < MAX_REPEATED_SECONDS then
    local printed = run.printed
    run.printed, question.verdict = {}, { faults = {}, sound = {} }
    fault.line = line_of_return(script.file, function()
      decision(arguments_for(question, index, facts))
    end)
    run.printed, question.verdict = printed, verdict
  end
  if fault then
    local takes_next = debug.getinfo(decision, "u").nparams > 1
    if not takes_next and (script.source or ""):find("%f[%w_]next%(") then
      fault.message = fault.message .. NEXT_UNDECLARED
    end
    note_once(verdict, fault)
    verdict.sound[index] = nil
  end
  return nil
end

function ask(question, first, facts)
  for index = first, #question.scripts do
    local answer = ask_script(question, index, facts)
    if answer and contract.of(question.name).tuning then
      local below = ask(question, index + 1, facts)
      return tables.merge(below, { reason = "laid over the layer below" }, answer), index
    elseif answer then
      return answer, index
    end
  end
  return builtin.decide(question.name, marshal.decode(facts))
end

---@param name string
---@param scripts Script[] the strongest first
---@param facts string encoded
---@return Verdict
function chain.ask(name, scripts, facts)
  local verdict = { faults = {}, sound = {} }
  local max_bytes = ANSWER_ALLOWANCE_BYTES + 2 * #facts
  local question = { name = name, scripts = scripts, max_bytes = max_bytes, verdict = verdict }
  local ok, answer, by = pcall(ask, question, 1, facts)
  if ok then
    verdict.answer, verdict.by = answer, by
  else
    verdict.problem = tostring(answer)
  end
  return verdict
end

return chain
