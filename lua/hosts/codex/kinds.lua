-- The kinds of record in a rollout, each by its innermost type: that of the line, of its payload, or
-- of a completed item. Paginated rollouts have items, in CamelCase, where legacy ones have events.
local jsonl = require("core.jsonl")
local tables = require("base.tables")

---@param names string
---@return table<string, true>
local function set(names)
  local list = {}
  for name in names:gmatch("%S+") do
    table.insert(list, name)
  end
  return tables.set(list)
end

local kinds = {}

---The key by which an archive says that a record is not the session's own, or not a person's.
kinds.MARK = "watchkeep"

kinds.PROMPTS = set("UserMessage user_message")
kinds.STARTS_REVIEW = set("EnteredReviewMode entered_review_mode")
kinds.ENDS_REVIEW = set("ExitedReviewMode exited_review_mode turn_aborted")

---These hold nothing but instructions and tool definitions.
kinds.REQUEST_PARTS = set("world_state additional_tools tool_search_output")

kinds.KNOWN = set([[
  session_meta turn_context compacted token_usage_record state
  inter_agent_communication inter_agent_communication_metadata

  message agent_message reasoning function_call function_call_output custom_tool_call
  custom_tool_call_output local_shell_call tool_search_call web_search_call image_generation_call
  ghost_snapshot compaction compaction_summary context_compaction

  user_message agent_reasoning agent_reasoning_raw_content token_count task_started task_complete
  turn_aborted context_compacted entered_review_mode exited_review_mode undo_completed error
  thread_settings_applied thread_rolled_back thread_name_updated thread_goal_updated
  exec_command_end patch_apply_end mcp_tool_call_end web_search_end image_generation_end
  view_image_tool_call sub_agent_activity

  UserMessage AgentMessage Reasoning Plan HookPrompt CommandExecution FileChange McpToolCall
  DynamicToolCall WebSearch ImageView ImageGeneration Extension SubAgentActivity CollabAgentToolCall
  ContextCompaction EnteredReviewMode ExitedReviewMode
]])

-- Codex writes a type before what it describes. Finding it there spares a pass over the whole record.
local PAYLOAD = '"payload":{"type":"'
local ENVELOPE_BYTES = 128
local ITEM = '"item":{"type":"'
local EVENT_BYTES = 256 -- up to its item

---@param line string
---@param ... string keys
---@return string?
local function word_at(line, ...)
  return (jsonl.pick(line, ...) or ""):match('^"(.*)"$')
end

---@param line string
---@param opening string
---@param within integer bytes from the line's start
---@return string?
local function word_after(line, opening, within)
  local _, at = line:find(opening, 1, true)
  return at and at < within and line:match('^([%w_]+)"', at + 1) or nil
end

---@param line string
---@param kind string? its own type
---@return string? name the innermost type
---@return string? outer the one around it
function kinds.of(line, kind)
  if kind ~= "event_msg" and kind ~= "response_item" then
    return kind or word_at(line, "record_type")
  end
  local name = word_after(line, PAYLOAD, ENVELOPE_BYTES) or word_at(line, "payload", "type")
  if name ~= "item_completed" then
    return name, kind
  end
  return word_after(line, ITEM, EVENT_BYTES) or word_at(line, "payload", "item", "type"), name
end

return kinds
