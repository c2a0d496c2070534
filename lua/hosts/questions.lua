-- The questions that a model puts to the user through a tool. All hosts give them much the same form.
local secrets = require("redact.secrets")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local text = require("base.text")

local questions = {}

---@param logged any
---@return { label: string, description: string? }?
local function option_of(logged)
  local option = table_or_empty(logged)
  if type(option.label) ~= "string" then
    return nil
  end
  return { label = option.label, description = string_or_nil(option.description) }
end

---@param arguments table of the call
---@return ToolQuestion[] questions one without an id goes by its text
function questions.of(arguments)
  return tables.filter_map(table_or_empty(arguments.questions), function(logged)
    local question = table_or_empty(logged)
    if type(question.question) ~= "string" then
      return nil
    end
    return {
      id = string_or_nil(question.id) or question.question,
      text = question.question,
      options = tables.filter_map(table_or_empty(question.options), option_of),
    }
  end)
end

---@param question ToolQuestion
---@param replies string[]
---@return string[]
local function meanings_of(question, replies)
  local listed = ", " .. table.concat(replies, ", ") .. ", " -- as Claude Code joins several
  return tables.filter_map(question.options, function(option)
    local is_chosen = listed:find(", " .. option.label .. ", ", 1, true)
    if is_chosen and option.description and option.description ~= option.label then
      return option.label .. ": " .. option.description
    end
    return nil
  end)
end

---@param question ToolQuestion
---@param reply string
---@return string reply with no secret in it, unless it is one of the options
local function without_secret(question, reply)
  for _, option in ipairs(question.options) do
    if option.label == reply then
      return reply
    end
  end
  return secrets.redact_answer(question.text, text.valid(reply))
end

---@param put ToolQuestion[]
---@param replies table<string, string[]>
---@return Asked[] asked those that have an answer
function questions.answered(put, replies)
  return tables.filter_map(put, function(question)
    local given = tables.filter_map(replies[question.id] or {}, function(reply)
      return without_secret(question, reply)
    end)
    local answer = text.valid(table.concat(given, "\n"))
    if text.is_blank(answer) then
      return nil
    end
    return { question = question.text, answer = answer, meanings = meanings_of(question, given) }
  end)
end

return questions
