-- What the backlog keeps of a message: redacted, and only what its rendering can need.
local clock = require("base.clock")
local pairing = require("hosts.pairing")
local redact = require("redact")
local showing = require("session.showing")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

-- Kept beyond what a call is shown, so that patterns approved later find a secret across that cut.
local EXTRA_CHARS = 8000
-- A line from anywhere in an output may be shown. Hosts seldom give a model more than this.
local OUTPUT_CHARS = 64000
local MARKUP_BYTES = 20 -- around a call or a result

---@param question ToolQuestion
---@param redacted Redactor
---@return ToolQuestion
local function kept_question(question, redacted)
  local options = tables.filter_map(question.options, function(option)
    local description = option.description and redacted(option.description)
    return { label = redacted(option.label), description = description }
  end)
  return { id = redacted(question.id), text = redacted(question.text), options = options }
end

---@param project Project
---@param call ToolCall
---@param redacted Redactor
---@return ToolCall call without what it wrote
local function kept_call(project, call, redacted)
  return tables.merge(showing.call(project, call, redacted), {
    id = call.id,
    job = call.job,
    has_inner = call.has_inner,
    questions = call.questions and tables.filter_map(call.questions, function(question)
      return kept_question(question, redacted)
    end),
  })
end

---@param project Project
---@param calls ToolCall[] as they are kept
---@return integer bytes about as many as are shown
local function size_of_calls(project, calls)
  local bytes = 0
  for _, call in ipairs(calls) do
    local shown =
      showing.decide(project, { step = "call", call = showing.call(project, call, tostring) })
    bytes = bytes + #(shown.text or "") + MARKUP_BYTES
  end
  return bytes
end

---@param result CallResult
---@param redacted Redactor
---@return CallResult copy
local function with_redacted_replies(result, redacted)
  local replies = result.replies and {}
  for id, given in pairs(result.replies or {}) do
    replies[redacted(id)] = tables.filter_map(given, redacted)
  end
  return tables.merge(result, { replies = replies })
end

---@param project Project
---@param message Message
---@param result CallResult paired
---@param redacted Redactor
---@return CallResult? result nil if nothing of it is shown, as of a file that was read
---@return integer size of what is
local function kept_result(project, message, result, redacted)
  local output = showing.output(message, result, redacted)
  local call = result.call and showing.call(project, result.call, redacted)
  local facts = { step = "result", text = output, call = call, outcome = result.outcome }
  facts.follows_call = true
  local shown = showing.decide(project, facts).text
  if not shown then
    return nil, 0
  end
  output = shown == "" and "" or showing.both_ends(project, output, OUTPUT_CHARS)
  return { output = output, call = call, outcome = result.outcome, exit_code = result.exit_code },
    #shown + MARKUP_BYTES
end

---@param project Project
---@param message Message?
---@param open_calls AwaitedCall[] the session's, as the messages before this left them. They are redacted too
---@return table? stored nil if none of it would be shown
return function(project, message, open_calls)
  if not message or message.role == "handoff" then
    return nil
  end
  local limits = tuning.conversation(project)
  ---@type Redactor
  local function redacted(said)
    return said == "" and said or (redact.text(project, said))
  end
  ---@type Redactor
  local function words(said)
    local max_chars = math.max(limits.user_chars, limits.assistant_chars) + EXTRA_CHARS
    return showing.both_ends(project, redacted(text.trim(said)), max_chars)
  end

  local copy = tables.merge(message)
  copy.calls = tables.filter_map(message.calls, function(call)
    return kept_call(project, call, redacted)
  end)
  copy.results = message.results
    and tables.filter_map(message.results, function(result)
      return with_redacted_replies(result, redacted)
    end)
  pairing.pair(open_calls, copy)

  local stored = { role = message.role, calls = copy.calls, is_inner = message.is_inner }
  stored.text = (message.role ~= "tool" or not copy.results) and words(message.text) or ""
  if copy.calls[1] or copy.results and not copy.asked then
    stored.size = #stored.text + size_of_calls(project, copy.calls)
  end
  stored.time = message.time or clock.now()
  if message.goal then
    local objective, reason = message.goal.objective, message.goal.reason
    stored.goal = { objective = words(objective), status = message.goal.status }
    stored.goal.reason = reason and words(reason)
  elseif copy.asked then
    stored.asked = tables.filter_map(copy.asked, function(item)
      local meanings = tables.filter_map(item.meanings, words)
      return { question = words(item.question), answer = words(item.answer), meanings = meanings }
    end)
  elseif copy.results then
    stored.results = tables.filter_map(copy.results, function(result)
      local kept, size = kept_result(project, message, result, redacted)
      stored.size = stored.size + size
      return kept
    end)
    if stored.text == "" and not (stored.results[1] or stored.calls[1]) then
      return nil
    end
  end
  return stored
end
