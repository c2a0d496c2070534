-- Finds the call that each result answers. A record is decoded alone, so this is done afterwards,
-- on messages in their order.
local questions = require("hosts.questions")
local tables = require("base.tables")

---@class AwaitedCall
---@field call ToolCall without its arguments
---@field has_inner_results? boolean some have been logged since it was made
---@field job? string it has been answered, but goes on in the background under this name

local pairing = {}

local MAX_OPEN = 100 -- a call that was interrupted never gets a result

---@param call ToolCall
---@return ToolCall
local function without_arguments(call)
  return tables.merge(call, { arguments = {} })
end

---@param open AwaitedCall[] is changed in place
---@param is_wanted fun(entry: AwaitedCall): boolean
---@return AwaitedCall[] taken
local function take(open, is_wanted)
  local taken = {}
  for index = #open, 1, -1 do
    if is_wanted(open[index]) then
      table.insert(taken, 1, table.remove(open, index))
    end
  end
  return taken
end

---@param open AwaitedCall[]
---@param entry AwaitedCall
local function add(open, entry)
  table.insert(open, entry)
  if #open > MAX_OPEN then
    table.remove(open, 1)
  end
end

---Some providers number the calls of each reply afresh, or not at all.
---@param open AwaitedCall[]
---@param calls ToolCall[] of one message
local function note_calls(open, calls)
  for _, call in ipairs(calls) do
    take(open, function(entry)
      return not entry.job and entry.call.id == call.id
    end)
  end
  for _, call in ipairs(calls) do
    add(open, { call = without_arguments(call) })
  end
end

---@param open AwaitedCall[]
---@param id string?
---@return AwaitedCall[] answered several for a program; without an id, the oldest
local function take_answered(open, id)
  local answered = take(open, function(entry)
    return not entry.job and entry.call.id == id
  end)
  while not id and answered[2] do
    add(open, table.remove(answered, 2))
  end
  return answered
end

---@param open AwaitedCall[]
---@param is_it fun(entry: AwaitedCall): boolean
---@return ToolCall? call the latest such that went on in the background
local function background_call(open, is_it)
  for index = #open, 1, -1 do
    if open[index].job and is_it(open[index]) then
      return open[index].call
    end
  end
  return nil
end

---@param entry AwaitedCall
---@return boolean
local function gives_command_output(entry)
  return entry.call.kind == "shell" or entry.call.job ~= nil
end

---Stands for the calls of a program whose output cannot be shared out among them.
---@param answered AwaitedCall[]
---@return ToolCall?
local function as_one(answered)
  if not answered[2] then
    return answered[1] and answered[1].call
  end
  local commands = tables.filter_map(answered, function(entry)
    return entry.call.command
  end)
  local first = answered[1].call
  if #commands == #answered then
    return tables.merge(first, { command = table.concat(commands, "\n") })
  end
  return { id = first.id, name = "program", kind = "other", arguments = {}, paths = {} }
end

---@param result CallResult
---@param answered AwaitedCall[]
---@return boolean repeats inner results have told all that it does
local function repeats(result, answered)
  if not (answered[1] and answered[1].has_inner_results) or result.outcome == "running" then
    return false
  end
  local with_inner = tables.filter(answered, function(entry)
    return entry.call.has_inner
  end)
  return result.is_printed or (#with_inner == #answered and result.outcome ~= "failed")
end

---@param open AwaitedCall[]
---@param message Message
---@param result CallResult
---@param call ToolCall
local function settle(open, message, result, call)
  local started = call.job
    and background_call(open, function(entry)
      return entry.job == call.job
    end)
  if started and not result.exit_code and result.outcome == "ok" then
    result.outcome = "running" -- it was only the reading that succeeded
  elseif result.job and not started then
    add(open, { call = call, job = result.job })
  end
  result.call = started or call
  if call.questions and result.replies then
    local asked = questions.answered(call.questions, result.replies)
    message.asked = asked[1] and asked or nil
    local answers = table.concat(tables.pluck(asked, "answer"), "\n")
    if answers:find("[redacted", 1, true) then
      message.text, result.output = answers, nil -- as logged, it may not say what the secret is
    end
  end
end

---@param open AwaitedCall[]
---@param message Message
---@param results CallResult[] all with one id, or one without
---@return CallResult[] kept
local function pair_results(open, message, results)
  local id = results[1].call_id
  local answered = take_answered(open, id)
  local commands = tables.filter(answered, gives_command_output)
  local printed = tables.filter(results, function(result)
    return result.is_printed
  end)
  local whole = as_one(answered)
    or background_call(open, function(entry)
      return id ~= nil and entry.call.id == id
    end)
  local own_calls = {}
  if #printed == #commands then
    for index, result in ipairs(printed) do
      own_calls[result] = commands[index].call
    end
  end
  return tables.filter(results, function(result)
    local call = own_calls[result] or whole
    if call then
      settle(open, message, result, call)
    end
    return not repeats(result, answered)
  end)
end

---@param results CallResult[]
---@return CallResult[][] runs of those that share an id
local function by_call(results)
  local runs = {}
  for index, result in ipairs(results) do
    if index == 1 or not result.call_id or result.call_id ~= results[index - 1].call_id then
      table.insert(runs, {})
    end
    table.insert(runs[#runs], result)
  end
  return runs
end

---Gives each result of a message its `call`, and leaves out those that only repeat inner ones.
---@param open AwaitedCall[] starts empty and is kept from message to message; it is plain data
---@param message Message is changed in place, unless it has been paired before
function pairing.pair(open, message)
  if message.is_paired or not (message.calls[1] or message.results) then
    return
  end
  message.is_paired = true
  if message.is_inner then
    message.results[1].call = without_arguments(message.calls[1])
    for _, entry in ipairs(open) do
      entry.has_inner_results = true
    end
  elseif message.results then
    local kept = {}
    for _, run in ipairs(by_call(message.results)) do
      tables.extend(kept, pair_results(open, message, run))
    end
    message.results = kept
  else
    note_calls(open, message.calls)
  end
end

---@param messages Message[] in their order; they are changed in place
---@return Message[] messages
function pairing.all(messages)
  local open = {}
  for _, message in ipairs(messages) do
    pairing.pair(open, message)
  end
  return messages
end

return pairing
