-- The first line of a rollout, as Codex calls its logs.
local json = require("base.json")
local jsonl = require("core.jsonl")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty

local header = {}

local MAX_BYTES = 16 * 1024 * 1024 -- it holds the system prompt
local QUOTED_UUID = '^"%x+%-%x+%-%x+%-%x+%-%x+"$'

---@param line string
---@return boolean bare it starts one of the oldest rollouts, whose records have no envelope
function header.is_bare(line)
  local kind, id, began = jsonl.members(line, "type", "id", "timestamp")
  return not kind and began ~= nil and (id or ""):find(QUOTED_UUID) ~= nil
end

---@param line string
---@return table? meta what a `session_meta` record, or a bare first line, says of its thread
function header.meta(line)
  if #line > MAX_BYTES then
    return nil
  elseif jsonl.pick(line, "type") == '"session_meta"' then
    return table_or_empty(table_or_empty(json.decode(line)).payload)
  end
  return header.is_bare(line) and json.decode(line) or nil
end

---The oldest rollouts name their folder only in what the model is told at the start.
---@param rest JsonlReader
---@return string?
local function folder_told(rest)
  for _ = 1, 5 do
    local record = table_or_empty(json.decode(rest:next() or ""))
    local said = table_or_empty(table_or_empty(record.content)[1]).text
    if type(said) == "string" and said:find("^%s*<environment_context>") then
      return said:match("<cwd>(.-)</cwd>") or said:match("Current working directory: ([^\r\n]+)")
    end
  end
  return nil
end

---@type HeaderReader
function header.read(line, rest)
  local meta = header.meta(line)
  if not meta then
    return nil
  end
  local role = table_or_empty(meta.source).subagent
  local spawn = table_or_empty(table_or_empty(role).thread_spawn)
  local spawner = meta.parent_thread_id or spawn.parent_thread_id
  local name = meta.agent_path or meta.agent_nickname or role
  return {
    id = meta.id,
    started = meta.timestamp,
    cwd = meta.cwd or folder_told(rest),
    parent = spawner or meta.forked_from_id,
    subagent = (role or spawner or table_or_empty(meta.source).internal) ~= nil,
    title = string_or_nil(name),
    -- A rollout that Codex has migrated tells the same conversation in other records.
    details = { history = meta.history_mode == "paginated" and "paginated" or "legacy" },
  }
end

return header
