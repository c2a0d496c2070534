-- Puts a step of a conversation to policies/showing.lua: redacted, and in a form without a host.
local filepath = require("base.filepath")
local json = require("base.json")
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@alias Redactor fun(said: string): string

---A call as a log gave it, or as `showing.call` did before.
---@alias AnyCall ToolCall|ShownCall

local showing = {}

-- These bound what a script is sent. No limit that it is given is higher.
local MAX_TEXT_CHARS = 200000
local MAX_ARGUMENT_CHARS = 24000

---@param project Project
---@param said string redacted
---@param max_chars integer
---@return string
function showing.both_ends(project, said, max_chars)
  if #said <= max_chars or text.length(said) <= max_chars then
    return said
  end
  local ends = { text.head(said, max_chars // 2), text.tail(said, max_chars // 2) }
  return table.concat(ends, "\n" .. tuning.marks(project).cut .. "\n")
end

---Colour codes go first, since one can stand within a secret.
---@param message Message
---@param result CallResult one of its own
---@param redacted Redactor
---@return string
function showing.output(message, result, redacted)
  local output = text.valid(result.output or message.text)
  if output:find("\27", 1, true) then
    output = output:gsub("\27%[[%d;?]*%a", "")
  end
  return redacted(text.trim(output))
end

---@param project Project
---@param path string
---@return string? path from the root, if it is within that; nil for the root itself
local function from_root(project, path)
  local spelled = filepath.with_slashes(path)
  if spelled == project.root or path == "." then
    return nil
  end
  return filepath.within(spelled, project.root) or path
end

---@param call AnyCall
---@return string[]
local function arguments_of(call)
  local given = call.arguments or {}
  if call.command or call.todos or call.questions or (call.paths or {})[1] then
    return {}
  elseif given[1] then
    return tables.filter(given, function(argument)
      return type(argument) == "string"
    end)
  end
  return tables.filter_map(tables.sorted_keys(given), function(name)
    local value = given[name]
    if value == "" then
      return nil
    end
    return ("%s: %s"):format(name, type(value) == "string" and value or json.encode(value))
  end)
end

---@param project Project
---@param call AnyCall release 1.0.0 stored only a name
---@param redacted Redactor
---@return ShownCall
function showing.call(project, call, redacted)
  ---@param said string
  ---@return string
  local function clean(said)
    return showing.both_ends(project, redacted(text.valid(said)), MAX_ARGUMENT_CHARS)
  end
  local folder = call.folder and from_root(project, call.folder)
  return {
    name = text.escape(call.name),
    kind = call.kind or "other",
    paths = tables.filter_map(call.paths or {}, function(path)
      return clean(from_root(project, path) or ".")
    end),
    arguments = tables.filter_map(arguments_of(call), clean),
    command = call.command and clean(text.trim(call.command)),
    folder = folder and clean(folder),
    todos = call.todos and tables.filter_map(call.todos, function(todo)
      return { text = clean(todo.text), status = clean(todo.status) }
    end),
    questions = call.questions and tables.filter_map(call.questions, function(question)
      local options = tables.filter_map(question.options, function(option)
        return clean(type(option) == "string" and option or option.label)
      end)
      return { text = clean(question.text), options = options }
    end),
  }
end

---It is asked for every step of every prompt, so it is not logged.
---@param project Project
---@param facts table those of ShowingFacts that tell of the step, redacted
---@return ShowingAnswer
function showing.decide(project, facts)
  local whole = tables.merge(facts, {
    text = showing.both_ends(project, facts.text or "", MAX_TEXT_CHARS),
    root = project.root,
    limits = tuning.conversation(project),
    cut = tuning.marks(project).cut,
  })
  return policy.preview(project, "showing", whole) --[[@as ShowingAnswer]]
end

return showing
