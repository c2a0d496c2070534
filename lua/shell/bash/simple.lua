-- A simple command: assignments, words and redirections.
local Call = require("shell.call")
local builtins = require("shell.bash.builtins")
local expansion = require("shell.bash.expansion")
local programs = require("shell.programs")
local redirections = require("shell.bash.redirections")
local state = require("shell.bash.state")
local syntax = require("shell.bash.syntax")
local tables = require("base.tables")

local simple = {}

local DECLARING = syntax.DECLARING
local PLAIN_OPTIONS = tables.set({ "-a", "-r", "-x" })

---@param context ShellContext
---@param known ShellState
---@return ShellCall
function simple.new_call(context, known)
  return Call.new(context.scene, {
    cwd = known.cwd,
    output = known.redirected and context.output == "whole" and "partial" or context.output,
    conditional = context.conditional,
    background = context.background,
  })
end

---@param call ShellCall
---@param context ShellContext
---@return ShellContext context for the commands that run inside the call
function simple.inside(call, context)
  return tables.merge(context, { output = call.output, conditional = call.conditional })
end

---@param call ShellCall
---@param context ShellContext
---@param body ShellCommand
---@param before ShellState
---@return ShellState?, ShellState?
local function run_function(call, context, body, before)
  local frame, inner = { locals = {} }, simple.inside(call, context)
  inner.frame, inner.loop = frame, nil
  local entered = state.with(before, "arguments", table.move(call.words, 2, #call.words, 1, {}))
  local passed, failed = require("shell.bash.flow").command(inner, body, entered)
  local outcomes = { state.meet(passed, frame.returned), state.meet(failed, frame.returned) }
  for index, after in pairs(outcomes) do
    for name in pairs(frame.locals) do
      call.scene:spend()
      after = state.assign(after, name, before.variables[name])
    end
    outcomes[index] = state.with(after, "arguments", before.arguments)
  end
  return outcomes[1], outcomes[2]
end

---@param call ShellCall
---@param context ShellContext
---@param words Argument[]
---@param before ShellState
---@return ShellState?, ShellState?
local function dispatch(call, context, words, before)
  local body = before.functions[words[1]]
  if (words[1] == "command" or words[1] == "builtin") and builtins[words[2]] then
    table.remove(words, 1)
  end
  call.words = words
  if body then
    return run_function(call, context, body, before)
  elseif words[1] == "eval" then
    return builtins.eval(call, before, simple.inside(call, context))
  elseif builtins[words[1]] then
    return builtins[words[1]](call, before, context)
  end
  return before, not programs.run(call, words) and before or nil
end

---@param expanding Expanding
---@param assignment ShellAssignment
---@param old ShellState
---@return Argument
local function text_of(expanding, assignment, old)
  local value = expansion.text(expanding, assignment.value)
  local start = not assignment.appends and "" or old.variables[assignment.name]
  return start and value and start .. value or false
end

---@param expanding Expanding
---@param assignment ShellAssignment
---@param old ShellState
---@return Argument[]
local function elements_of(expanding, assignment, old)
  local start = not assignment.appends and {} or old.arrays[assignment.name] or { false }
  local elements = expansion.arguments(expanding, assignment.elements)
  expanding.context.scene:spend(#start)
  return tables.joined(start, elements)
end

---@param expanding Expanding
---@param node ShellCommand
---@return ShellState assigned
local function assign(expanding, node)
  local assigned, declaring = expanding.state, DECLARING[node.words[1]]
  -- Another option, such as `declare -i`, changes what the value means.
  local option = declaring and node.words[2]
  local is_plain = not option or (not node.words[3] and PLAIN_OPTIONS[option])
  for _, assignment in ipairs(node.assignments) do
    expanding.context.scene:spend(4)
    local evaluate, set = text_of, state.assign ---@type function, function
    if assignment.elements then
      evaluate, set = elements_of, state.assign_array
    end
    local value = evaluate(expanding, assignment, assigned)
    assigned =
      set(declaring and assigned or expanding.state, assignment.name, is_plain and value or nil)
    expanding.state = declaring and expanding.state or assigned
  end
  return assigned
end

---@param frame ShellFrame
---@param node ShellCommand
local function note_locals(frame, node)
  for _, assignment in ipairs(node.assignments) do
    frame.locals[assignment.name] = true
  end
  for _, word in ipairs(node.words) do
    frame.locals[type(word) == "string" and word or ""] = true
  end
end

---@param context ShellContext
---@param node ShellCommand
---@param before ShellState
---@return ShellState? passed, ShellState? failed, ShellCall? call
function simple.run(context, node, before)
  local expanding = { context = context, state = before }
  local words = expansion.arguments(expanding, node.words)
  local call, opens = simple.new_call(context, before), true ---@type ShellCall, boolean?
  if node.redirections then
    opens = redirections.apply(call, expanding, node.redirections)
  end
  local known = expanding.state
  if opens == false then
    return nil, known
  end
  local assigned = assign(expanding, node)
  call.variables, call.substituted = { HOME = assigned.variables.HOME }, expanding.substituted
  if #words == 0 then
    return assigned, (expanding.substituted ~= nil or not opens) and assigned or nil
  elseif DECLARING[node.words[1]] then
    known = assigned
    if context.frame and words[1] ~= "export" and words[1] ~= "readonly" then
      note_locals(context.frame, node)
    end
  else
    for _, assignment in ipairs(node.assignments) do
      call.variables[assignment.name] = assigned.variables[assignment.name]
      if known.functions[words[1]] or words[1] == "eval" then
        known = state.assign(known, assignment.name, nil)
      end
    end
  end
  local passed, failed = dispatch(call, context, words, known)
  for _, redirection in ipairs(node.redirections or {}) do
    if redirections.diverts_output(redirection) or redirection.operator == ">&" then
      call.prints = redirection.descriptor == "2" and call.prints or nil
    end
  end
  if call.input and call.input.file then
    call:read(call.input.file, true)
  end
  return passed, opens and failed or state.meet(failed, not opens and known or nil), call
end

return simple
