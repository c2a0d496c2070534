-- What of a Claude Code log is archived: all but its copies of requests, prompts and tool lists.
local jsonl = require("core.jsonl")
local tables = require("base.tables")
local text = require("base.text")

local sift = {}

---Stands in for a record that is left out, and keeps its place in the chain of parents.
sift.OMITTED = "omitted"

local REPEATS = tables.set({ "atis-latch", "call-started", "last-prompt", "tools-used" })
local REQUEST = "api-request"

local SYSTEM_PROMPTS = tables.set({
  '"agent_listing_delta"',
  '"deferred_tools_delta"',
  '"mcp_instructions_delta"',
  '"prompt_snapshot"',
  '"skill_listing"',
})

local KEPT = tables.set({
  "agent-color",
  "agent-name",
  "agent-setting",
  "ai-title",
  "assistant",
  "attachment",
  "attribution-snapshot",
  "content-replacement",
  "cost-state",
  "custom-title",
  "file-history-delta",
  "file-history-snapshot",
  "mode",
  "permission-mode",
  "pr-link",
  "progress",
  "queue-operation",
  "summary",
  "system",
  "tag",
  "user",
  "worktree-state",
  sift.OMITTED,
})

local STAND_IN = '{"parentUuid":%s,"isSidechain":%s,"type":"%s","uuid":%s,"timestamp":%s}'

---@param kind string?
---@return boolean
function sift.is_known(kind)
  return kind ~= nil and (KEPT[kind] or REPEATS[kind] or text.starts_with(kind, REQUEST))
end

---@param line string
---@param kind string?
---@return string? archived
---@return string? unknown
function sift.line(line, kind)
  if kind == "attachment" and SYSTEM_PROMPTS[jsonl.pick(line, "attachment", "type")] then
    local parent, sidechain, uuid, time =
      jsonl.members(line, "parentUuid", "isSidechain", "uuid", "timestamp")
    return STAND_IN:format(
      parent or "null",
      sidechain or "false",
      sift.OMITTED,
      uuid or "null",
      time or "null"
    )
  elseif KEPT[kind] then
    return line
  elseif sift.is_known(kind) then
    return nil
  end
  return line, kind or "untyped"
end

return sift
