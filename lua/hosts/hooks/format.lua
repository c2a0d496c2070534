-- The JSON of a hook call, which Codex took over from Claude Code. Each host's own hooks.lua says
-- where it differs.
local filepath = require("base.filepath")
local tables = require("base.tables")

---@alias Moment
---| "session_began"
---| "prompt"
---| "before_tool"
---| "permission" a person is being asked whether a call may run
---| "after_tool"
---| "after_tools" all the calls of a step have ended
---| "before_request" the model is being asked, and it is too late to add anything
---| "subagent_began"
---| "compacting" the host is about to write a summary
---| "compacted" and no start of a session follows
---| "stopping" of a session or a subagent
---| "interrupted"
---| "session_ended"

---@class HookCall
---@field moment Moment
---@field event string as the host calls it
---@field session string the id of the session, or of a subagent's parent
---@field transcript? string that session's
---@field subagent? { id: string, transcript: string? } whose call it is
---@field cwd string
---@field source? string why the session began: startup, resume, clear, compact or fork
---@field prompt? string what the person has sent
---@field tool? { name: string, id: string } the call that it is about; the id may be empty
---@field is_continued boolean a hook has already kept this turn from stopping
---@field input table all that the host sent, for its own files to read

---@class HookAnswer
---@field context? string for the model's next request
---@field refusal? string why the tool call is held
---@field continuation? string why the turn goes on; for a prompt, why it is kept from the model
---@field warning? string for the person
---@field skills_changed? boolean in the host's `skills_folder`, which it has read already

---@class Hooks
---@field events string[] those that Watchkeep must be called for
---@field read fun(input: any): HookCall? nil for a call that means nothing to Watchkeep
---@field write fun(call: HookCall, answer: HookAnswer): table?
---@field room HostRoom for all that one hook tells the model
---@field tells_of_steps boolean a hook follows each step's calls, and the next request has its text
---@field calls fun(): HookCalls

---@class HookDifferences
---@field moments table<string, Moment> by event, besides those that both hosts have
---@field place_subagent fun(call: HookCall, agent: string): HookCall? fills in `subagent`
---@field unnamed_agent? fun(call: HookCall): string? the subagent whose call it is, though the host names none
---@field ignores? fun(input: table): boolean
---@field room HostRoom
---@field calls fun(): HookCalls

local hooks = {}

local SHARED_MOMENTS = {
  SessionStart = "session_began",
  UserPromptSubmit = "prompt",
  PreToolUse = "before_tool",
  PermissionRequest = "permission",
  PostToolUse = "after_tool",
  PreCompact = "compacting",
  SubagentStart = "subagent_began",
  SubagentStop = "stopping",
  Stop = "stopping",
  SessionEnd = "session_ended",
}

---@param value any
---@return string?
local function text_of(value)
  if type(value) == "string" and value ~= "" and not value:find("\0", 1, true) then
    return value
  end
  return nil
end

---@param value any
---@return string? path if it is an absolute one
function hooks.path_of(value)
  local path = text_of(value) and filepath.native(value)
  return path and filepath.is_absolute(path) and path or nil
end

---@param input table
---@return { name: string, id: string }?
local function tool_of(input)
  local name = text_of(input.tool_name)
  return name and { name = name, id = text_of(input.tool_use_id) or "" }
end

---@param call HookCall
---@param answer HookAnswer
---@return table?
local function write(call, answer)
  local output = { systemMessage = answer.warning }
  if answer.continuation then
    output.decision, output.reason = "block", answer.continuation
  end
  if answer.context or answer.refusal or answer.skills_changed then
    output.hookSpecificOutput = {
      hookEventName = call.event,
      additionalContext = answer.context,
      permissionDecision = answer.refusal and "deny",
      permissionDecisionReason = answer.refusal,
      reloadSkills = answer.skills_changed or nil,
    }
  end
  return next(output) and output or nil
end

---@param own HookDifferences
---@return Hooks
function hooks.of(own)
  local moments = tables.merge(SHARED_MOMENTS, own.moments)
  local function read(input)
    if type(input) ~= "table" or own.ignores and own.ignores(input) then
      return nil
    end
    local call = {
      moment = moments[input.hook_event_name],
      event = input.hook_event_name,
      session = text_of(input.session_id),
      transcript = hooks.path_of(input.transcript_path),
      cwd = hooks.path_of(input.cwd),
      source = text_of(input.source),
      prompt = text_of(input.prompt),
      tool = tool_of(input),
      is_continued = input.stop_hook_active == true,
      input = input,
    }
    if not (call.moment and call.session and call.cwd) then
      return nil
    end
    local agent = text_of(input.agent_id) or own.unnamed_agent and own.unnamed_agent(call)
    if agent then
      return own.place_subagent(call, agent)
    end
    return call
  end
  return {
    events = tables.sorted_keys(moments),
    read = read,
    write = write,
    room = own.room,
    tells_of_steps = moments.PostToolBatch ~= nil,
    calls = own.calls,
  }
end

return hooks
