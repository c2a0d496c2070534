-- What an archive keeps of a rollout. Most lines pass undecoded.
local header = require("hosts.codex.header")
local injected = require("hosts.codex.injected")
local json = require("base.json")
local jsonl = require("core.jsonl")
local kinds = require("hosts.codex.kinds")
local store = require("hosts.codex.store")
local table_or_empty = require("hosts.message").table_or_empty
local time = require("hosts.time")

---@class CodexSifting
---@field header SessionHeader
---@field has_begun? boolean
---@field copy? CopiedHistory set while the lines are a parent's
---@field review_turns? integer those begun since a review did

---@class CopiedHistory
---@field end_ordinal? integer
---@field latest integer the time of its last line so far

local sift = {}

-- A history is copied in one go, so a line after a longer pause is no part of it.
local COPY_PAUSE_MS = 1000

local MODE_PROMPT = { "collaboration_mode", "settings", "developer_instructions" }
local NO_CUTS = {}

---Where records hold system prompts, tool definitions and copies of earlier messages.
local CUTS = {
  session_meta = { { "base_instructions" }, { "instructions" }, { "dynamic_tools" } },
  turn_context = { { "user_instructions" }, { "developer_instructions" }, MODE_PROMPT },
  thread_settings_applied = { { "thread_settings", table.unpack(MODE_PROMPT) } },
  compacted = {
    { "replacement_history" },
    { "replacement_history_metadata" },
    { "guardian_history" },
    { "retained_context" },
    { "resume_metadata" },
  },
}

---@param line string
---@param ... string keys
---@return any
local function field(line, ...)
  local value = jsonl.pick(line, ...)
  return value and json.decode(value)
end

---@param line string
---@param ... string keys
---@return string line with null for that value
local function without(line, ...)
  local place = jsonl.locate(line, ...)[1]
  if not place or place.json == "null" then
    return line
  end
  return line:sub(1, place.offset) .. "null" .. line:sub(place.offset + #place.json + 1)
end

---@param line string
---@param mark "inherited"|"injected"
---@return string
local function marked(line, mark)
  return (line:gsub("{", ('{"%s":"%s",'):format(kinds.MARK, mark), 1))
end

---A fork or a subagent either refers to its parent's history or begins with a copy of it.
---@param line string a `session_meta`
---@param state CodexSifting
local function note_meta(line, state)
  local meta = header.meta(line) or {}
  local is_copy = meta.id ~= nil and meta.id ~= state.header.id
  if not state.has_begun then
    is_copy = (meta.forked_from_id or meta.subagent_history_start_ordinal) and not meta.history_base
  end
  if is_copy and not state.copy then
    state.copy = {
      end_ordinal = math.tointeger(meta.subagent_history_start_ordinal),
      latest = time.read(field(line, "timestamp")) or 0,
    }
  end
end

---Only some forms say where a copy ends, and a migrated one names too late a line.
---@param line string
---@param name string?
---@param state CodexSifting
---@return boolean
local function ends_copy(line, name, state)
  local copy, thread = assert(state.copy), state.header.id
  local ordinal = math.tointeger(field(line, "ordinal"))
  if copy.end_ordinal and ordinal and ordinal >= copy.end_ordinal then
    return true
  elseif name == "thread_settings_applied" and field(line, "payload", "thread_id") == thread then
    return true
  elseif name == "task_started" then
    local turn_began = store.time_of(field(line, "payload", "turn_id"))
    if turn_began and turn_began >= (store.time_of(thread) or state.header.started) then
      return true
    end
  end
  local before = copy.latest
  copy.latest = math.max(before, time.read(field(line, "timestamp")) or 0)
  return not copy.end_ordinal and copy.latest - before > COPY_PAUSE_MS
end

---Codex logs its request for a review as if a person had typed it.
---@param name string?
---@param state CodexSifting
local function note_review(name, state)
  if kinds.STARTS_REVIEW[name] then
    state.review_turns = 0
  elseif state.review_turns and name == "task_started" then
    -- A review is one turn, so a second means that Codex died in it.
    state.review_turns = state.review_turns == 0 and 1 or nil
  elseif kinds.ENDS_REVIEW[name] then
    state.review_turns = nil
  end
end

---@param message string the JSON of one that the model was sent
---@return boolean
local function is_instruction(message)
  local role = jsonl.pick(message, "role")
  if role == '"user"' then
    local first = jsonl.locate(message, "content", "*", "text")[1]
    return first ~= nil and injected.is_instruction(json.decode(first.json))
  elseif role == '"assistant"' then
    return false
  end
  local sources = field(message, "internal_chat_message_metadata_passthrough", "content_item_kinds")
  return table_or_empty(sources)[1] ~= "hooks.additional_context"
end

---@param line string
---@param kind string?
---@param state CodexSifting
---@return string? kept
---@return string? unknown its kind, if that is not known
function sift.line(line, kind, state)
  local name, outer = kinds.of(line, kind)
  if state.copy and ends_copy(line, name, state) then
    state.copy = nil
  end
  local is_first = not state.has_begun
  if kind == "session_meta" then
    note_meta(line, state)
  elseif is_first and header.is_bare(line) then
    line, name = without(line, "instructions"), "session_meta"
  end
  state.has_begun = true
  local is_inherited = state.copy and not is_first
  if kinds.REQUEST_PARTS[name] or (is_inherited and state.header.subagent) then
    return nil
  elseif name == "message" and is_instruction(outer and jsonl.pick(line, "payload") or line) then
    return nil
  end
  for _, keys in ipairs(CUTS[name] or NO_CUTS) do
    line = without(line, "payload", table.unpack(keys))
  end
  note_review(name, state)
  if state.review_turns and kinds.PROMPTS[name] then
    line = marked(line, "injected")
  elseif is_inherited then
    line = marked(line, "inherited")
  end
  if kinds.KNOWN[name] then
    return line
  end
  return line, (outer and outer .. "/" or "") .. (name or "untyped")
end

return sift
