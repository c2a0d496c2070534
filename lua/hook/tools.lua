-- Follows a hook session's tool calls. A host says when one is announced and, mostly, when it has
-- ended; of a refusal, an interruption or a failed patch it says nothing.
local clock = require("base.clock")
local dialect = require("hook.dialect")
local events = require("session.events")
local observations = require("hook.observations")
local observe = require("workspace.reads.observe")
local offers = require("hook.offers")
local relays = require("hook.relays")
local snapshot = require("workspace.snapshot")
local stat = require("core.stat")
local tables = require("base.tables")
local transcript = require("hook.transcript")
local workspace = require("workspace")

local tools = {}

---@class Announced
---@field use ToolUse
---@field version? FileVersion of the file that a read names
---@field before table<string, string> by path, the text of the files that it is to edit
---@field is_paused? boolean

---@class Step
---@field open Announced[] the calls whose end has not been told, oldest first; they last for the turn
---@field unconfirmed Observation[]
---@field outputs { text: string, mark: integer, glimpses: ReadFile[] }[] that the model may not get

local MAX_OPEN, MAX_EDITED = 64, 100
local LAG_MS = 500 -- at most, from the end of a command to its hook

---@type table<Session, Step>
local steps = setmetatable({}, { __mode = "k" })

---@param session Session
---@return Step
local function step_of(session)
  steps[session] = steps[session] or { open = {}, unconfirmed = {}, outputs = {} }
  return steps[session]
end

---@param session Session
---@param call HookCall
---@return ToolUse?
local function use_of(session, call)
  local use = call.tool and dialect.of(session).calls().use(call)
  if use then
    use.call = call.tool.id
  end
  return use
end

---@param use ToolUse
---@return Announced
local function announced_as(use)
  local announced = { use = use, before = {} }
  if use.kind == "read" then
    announced.version = stat.version(assert(use.files)[1].path)
  end
  local files = use.patch and require("shell.patch").effects(use.patch, use.cwd) or use.files or {}
  for _, file in ipairs(tables.first(files, MAX_EDITED)) do
    if file.effect == "edit" or file.effect == "move" then
      announced.before[file.path] = (snapshot.take(file.path) or {}).content
    end
  end
  return announced
end

---@async
---@param session Session
---@param announced Announced
---@param why "unheard"|"asking"|"ran"
local function pause(session, announced, why)
  if not announced.is_paused and announced.use.kind ~= "read" then
    announced.is_paused = true
    workspace.tracker(session).calls:pause(assert(announced.use.call), why)
  end
end

---A new call can show that an earlier one will never run, so changes are no longer put down to that.
---@async
---@param session Session
---@param use ToolUse?
local function review_open(session, use)
  local calls = dialect.of(session).calls()
  for _, earlier in ipairs(step_of(session).open) do
    if use and calls.stands_for and calls.stands_for(use, earlier.use) then
      pause(session, earlier, "ran") -- nothing has changed yet, so this drops its copies
    elseif calls.in_turn or earlier.use.kind == "write" then
      pause(session, earlier, "unheard")
    end
  end
end

---@async
---@param session Session
---@param call HookCall
---@param reply Reply gets a refusal if the guard holds the call
function tools.before(session, call, reply)
  local use, step = use_of(session, call), step_of(session)
  relays.verify(session)
  review_open(session, use)
  if not use then
    return
  end
  if not session.hears_steps then
    offers.carry_on_trust(session, use)
  end
  local announced = announced_as(use)
  step.open = tables.last(tables.extend(step.open, { announced }), MAX_OPEN)
  if use.kind ~= "read" then
    offers.before_tool(session, use, reply)
  end
end

---The hook has no id for the call that it is about.
---@async
---@param session Session
---@param call HookCall
function tools.await_permission(session, call)
  local asked = use_of(session, call)
  if not asked then
    return
  end
  for _, announced in ipairs(step_of(session).open) do
    local use = announced.use
    if use.kind == asked.kind and use.command == asked.command then
      pause(session, announced, "asking")
    end
  end
end

---@param step Step
---@param use ToolUse
---@return Announced announced as little is known of a call that an earlier engine was told of
local function take_open(step, use)
  for index = #step.open, 1, -1 do
    if step.open[index].use.call == use.call then
      return table.remove(step.open, index)
    end
  end
  return { use = use, before = {} }
end

---@param session Session
---@param announced Announced
---@param files TouchedFile[]
local function observe_files(session, announced, files)
  local tracker = workspace.tracker(session)
  for _, file in ipairs(files) do
    local is_news = not (file.repeated and tracker:follows(tracker.reads:name_of(file.path)))
    local observation = is_news and observations.of(file, announced.version)
    if observation then
      observe.tool(tracker, tables.merge(observation, { provisional = true }))
      table.insert(step_of(session).unconfirmed, observation)
    end
  end
end

---@param session Session
local function confirm_observations(session)
  local step = step_of(session)
  local unconfirmed = step.unconfirmed
  step.unconfirmed = {}
  for _, observation in ipairs(unconfirmed) do
    observe.tool(workspace.tracker(session), observation)
  end
end

---@async
---@param session Session
---@param call HookCall
function tools.after(session, call)
  local ended, step, hooks = use_of(session, call), step_of(session), dialect.of(session)
  if not (ended and events.is_on(session, "workspace")) then
    return
  end
  local announced = take_open(step, ended)
  local use, calls = announced.use, workspace.tracker(session).calls
  local result, mark = hooks.calls().result(call, use, announced.before), transcript.mark(session)
  if use == ended and use.kind == "shell" then
    calls:begin_late(use)
  end
  if use.kind ~= "read" then
    calls:resume(assert(use.call), result.took_ms and clock.now() - result.took_ms - LAG_MS)
  end
  observe_files(session, announced, result.files)
  if use.kind ~= "read" then
    local glimpses = calls:finish({
      kind = use.kind,
      call = use.call,
      shown = result.shown,
      background = result.background,
    })
    if glimpses[1] and result.output then
      table.insert(step.outputs, { text = result.output, mark = mark, glimpses = glimpses })
    end
  end
  relays.note(session, use, result)
  if not dialect.ends_steps(session) then -- a notice follows at once
    confirm_observations(session)
  end
end

---A file that a command printed counts as seen only if the transcript shows that the model got it.
---@param session Session
local function see_outputs(session)
  local step, printed = step_of(session), dialect.of(session).calls().printed
  local outputs = step.outputs
  step.outputs = {}
  if not (printed and outputs[1]) then
    return
  end
  local lines = transcript.lines_since(session, outputs[1].mark) or {}
  for _, output in ipairs(outputs) do
    if printed(lines, output.text) then
      for _, glimpse in ipairs(output.glimpses) do
        workspace.tracker(session).drafts:show(glimpse)
      end
    end
  end
end

---The model gets the results of the calls so far.
---@async
---@param session Session
---@param why "unheard"|"ran" "ran" if a command that has not ended is still running, or was until now
function tools.end_step(session, why)
  relays.verify(session)
  confirm_observations(session)
  see_outputs(session)
  for _, announced in ipairs(step_of(session).open) do
    pause(session, announced, announced.use.kind == "shell" and why or "unheard")
  end
end

---@async
---@param session Session
---@param why "unheard"|"ran"
function tools.end_turn(session, why)
  tools.end_step(session, why)
  steps[session] = nil
end

return tools
