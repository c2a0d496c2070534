-- Follows every way through a line. Each step takes the state before it, and returns the states
-- after its success and after its failure; nil stands for a way that is never taken.
local conditions = require("shell.bash.conditions")
local expansion = require("shell.bash.expansion")
local redirections = require("shell.bash.redirections")
local simple = require("shell.bash.simple")
local state = require("shell.bash.state")
local tables = require("base.tables")

local flow = {}

local meet = state.meet

---@class ShellFrame
---@field locals table<string, true>
---@field returned? ShellState

---@class ShellContext
---@field scene Scene
---@field shell { jumps: integer } counts each `exit` and the like, after which nothing is sure to run
---@field output "whole"|"partial"|"none"
---@field conditional? boolean
---@field background? boolean
---@field tested? boolean a failure here does not end the shell, despite `set -e`
---@field loop? { broken: ShellState?, continued: ShellState? }
---@field frame? ShellFrame of the function that runs

---@param context ShellContext
---@param doubtful any
---@return ShellContext
local function doubting(context, doubtful)
  return doubtful and not context.conditional and state.with(context, "conditional", true)
    or context
end

---@param context ShellContext
---@param changes table
---@return ShellContext context of a copy of the shell
local function forked(context, changes)
  local copy = tables.merge(context, changes)
  copy.shell, copy.loop, copy.frame =
    { jumps = 0 }, copy.loop and {}, copy.frame and { locals = {} }
  return copy
end

---@param context ShellContext
---@return "partial"|"none"
local function filtered(context)
  return context.output == "none" and "none" or "partial"
end

local ENDS_ON_ERROR = tables.set({ "simple", "pipeline", "subshell", "test" })

---@param context ShellContext
---@param chain ShellChain
---@param before ShellState
---@return ShellState?, ShellState?
local function run_chain(context, chain, before)
  local passed, failed = before, nil ---@type ShellState?, ShellState?
  local last = #chain.commands
  local tested = last > 1 and state.with(context, "tested", true) or context
  local jumps = context.shell.jumps
  for index, node in ipairs(chain.commands) do
    local on_failure = chain.operators[index] == "||"
    local entering, skipping = passed, failed
    if on_failure then
      entering, skipping = failed, passed
    end
    if entering then
      local inner =
        doubting(index < last and tested or context, skipping or context.shell.jumps > jumps)
      passed, failed = flow.command(inner, node, entering)
      if
        failed
        and failed.errexit
        and not inner.tested
        and ENDS_ON_ERROR[node.kind]
        and not node.negated
      then
        failed, context.shell.jumps = nil, context.shell.jumps + 1
      end
      if on_failure then
        passed = meet(passed, skipping)
      else
        failed = meet(failed, skipping)
      end
    end
  end
  return passed, failed
end

---@param context ShellContext
---@param chains ShellChain[]
---@param before ShellState?
---@return ShellState?, ShellState?
function flow.list(context, chains, before)
  local passed, failed, jumps = before, nil, context.shell.jumps
  for _, chain in ipairs(chains) do
    local known = meet(passed, failed)
    if not known then
      break
    end
    context = doubting(context, context.shell.jumps > jumps)
    if chain.background then
      run_chain(forked(context, { background = true }), chain, known)
      passed, failed = known, nil
    else
      passed, failed = run_chain(context, chain, known)
    end
  end
  return passed, failed
end

---@param context ShellContext
---@param part WordPart
---@param before ShellState
---@return ShellCall? call if it is one simple command
function flow.substitute(context, part, before)
  local inner = forked(context, { output = filtered(context), tested = true })
  local chains = assert(part.commands)
  if #chains == 1 and #chains[1].commands == 1 and not chains[1].background then
    return (select(3, flow.command(inner, chains[1].commands[1], before)))
  end
  flow.list(inner, chains, before)
  return nil
end

---@type table<string, fun(context: ShellContext, node: ShellCommand, before: ShellState): ShellState?, ShellState?>
local RUN = {}

function RUN.group(context, node, before)
  return flow.list(context, node.body, before)
end

function RUN.subshell(context, node, before)
  local inner = forked(context, {})
  local passed, failed = flow.list(inner, node.body, before)
  local jumped = inner.shell.jumps > 0
  return (passed or jumped) and before or nil, (failed or jumped) and before or nil
end

---For `cat file | head`: the one prints all of a file, and the other lets its first lines through.
---@param context ShellContext
---@param node ShellCommand
---@param calls ShellCall[]
local function note_first_lines(context, node, calls)
  local first, second = calls[1], calls[2]
  if
    #node.stages == 2
    and first
    and second
    and first.printed
    and not node.stages[1].redirections
  then
    if second.output == "whole" and not (context.conditional or context.background) then
      first.printed.first_lines = second.passes_lines
    end
  end
end

function RUN.pipeline(context, node, before)
  local stages, passed, failed = node.stages, before, before ---@type ShellCommand[], ShellState?, ShellState?
  if #stages == 1 then
    passed, failed = flow.command(state.with(context, "tested", true), stages[1], before)
  else
    local diverted, calls = 0, {}
    for index, stage in ipairs(stages) do
      for _, redirection in ipairs(stage.redirections or {}) do
        diverted = redirections.diverts_output(redirection) and index or diverted
      end
    end
    for index, stage in ipairs(stages) do
      local output = index < diverted and "none" or index < #stages and filtered(context) or nil
      calls[index] = select(3, flow.command(forked(context, { output = output }), stage, before))
    end
    note_first_lines(context, node, calls)
  end
  if node.negated then
    return failed, passed
  end
  return passed, failed
end

RUN["if"] = function(context, node, before)
  local passed, failed, remaining = nil, nil, before ---@type ShellState?, ShellState?, ShellState?
  local jumps = context.shell.jumps
  for _, branch in ipairs(node.branches) do
    local entering = remaining
    remaining = nil
    if branch.condition then
      entering, remaining =
        flow.list(state.with(context, "tested", true), branch.condition, entering)
    end
    context = doubting(context, entering and remaining or context.shell.jumps > jumps)
    local branch_passed, branch_failed = flow.list(context, branch.body, entering)
    passed, failed = meet(passed, branch_passed), meet(failed, branch_failed)
  end
  return meet(passed, remaining), failed
end

function RUN.test(context, node, before)
  local expanding = { context = context, state = before }
  local words = {}
  for index, word in ipairs(node.words) do
    words[index] = expansion.text(expanding, word)
  end
  local call = simple.new_call(context, expanding.state)
  return conditions.decide(call, node.plain and words or {}, expanding.state)
end

function RUN.case(context, node, before)
  local known = RUN.test(context, node, before)
  local after, falling = known, nil
  for _, branch in ipairs(node.branches) do
    local ended = meet(flow.list(doubting(context, true), branch.body, meet(known, falling)))
    after, falling = meet(after, ended), branch.falls_through and meet(falling, ended) or falling
  end
  return after, after
end

RUN["function"] = function(context, node, before)
  context.scene:spend(20)
  return state.with(before, "functions", state.with(before.functions, node.name, node.stages[1])),
    nil
end

---One turn of a loop.
---@param context ShellContext with its `loop`
---@param node ShellCommand
---@param before ShellState?
---@return ShellState? after
local function turn(context, node, before)
  local loop = context.loop --[[@as table]]
  if node.condition then
    local entering, leaving = flow.list(state.with(context, "tested", true), node.condition, before)
    if node.negated then
      entering, leaving = leaving, entering
    end
    before, loop.broken = entering, meet(loop.broken, leaving)
  end
  loop.continued = nil
  local ended = meet(flow.list(context, node.body, before))
  return meet(ended, loop.continued)
end

---Any number of turns: they are followed until one more would make nothing else unknown.
---@param context ShellContext with its `loop`
---@param node ShellCommand
---@param known ShellState
---@return ShellState
local function turns(context, node, known)
  context.scene.unsettled = true -- it may be waiting for a file to come or go
  while true do
    local after = meet(known, turn(doubting(context, true), node, known)) --[[@as ShellState]]
    if after == known then
      return known
    end
    known = after
  end
end

RUN["while"] = function(context, node, before)
  local loop = {}
  context.scene.reading.waits = true
  turns(state.with(context, "loop", loop), node, before)
  return loop.broken, loop.broken
end

RUN["for"] = function(context, node, before)
  local expanding, loop, jumps = { context = context, state = before }, {}, context.shell.jumps
  local values = expansion.arguments(expanding, node.words)
  local known = expanding.state ---@type ShellState?
  context.scene.reading.waits = true
  context = state.with(context, "loop", loop)
  for _, value in ipairs(values) do
    context = doubting(context, context.shell.jumps > jumps)
    if known and context.scene:is_running_short() then
      known = turns(context, node, state.assign(known, node.name, nil))
      break
    elseif known then
      known = (value and turn or turns)(context, node, state.assign(known, node.name, value))
    end
  end
  known = meet(known, loop.broken)
  return known, known
end

---@param context ShellContext
---@param node ShellCommand
---@param before ShellState
---@return ShellState?, ShellState?
local function run_redirected(context, node, before)
  local call, expanding = simple.new_call(context, before), { context = context, state = before }
  local opens = redirections.apply(call, expanding, node.redirections)
  if opens == false then
    return nil, before
  elseif call.input and call.input.file then
    call:read(call.input.file, true)
  end
  local passed, failed = RUN[node.kind](simple.inside(call, context), node, expanding.state)
  return passed, meet(failed, not opens and before or nil)
end

---@param context ShellContext
---@param node ShellCommand
---@param before ShellState
---@return ShellState? passed, ShellState? failed, ShellCall? call of a simple command
function flow.command(context, node, before)
  local run = node.kind == "simple" and simple.run
    or node.redirections and run_redirected
    or RUN[node.kind]
  context.scene:spend()
  context.scene:descend()
  local passed, failed, call = run(context, node, before)
  context.scene:ascend()
  return passed, failed, call
end

return flow
