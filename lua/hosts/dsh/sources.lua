-- The message sources in a log of formats 0 to 2. DSH will not move a session on to format 3 if
-- one of them has a kind that it does not know, and release 1.0.0 wrote two such kinds.
local json = require("base.json")
local jsonl = require("core.jsonl")
local records = require("hosts.dsh.records")
local tables = require("base.tables")
local text = require("base.text")

---@class LoggedSource
---@field kind string
---@field json string as the line spells it
---@field offset integer in the line, from 0
---@field message string the JSON of the message that carries it

local sources = {}

---From this format on, DSH admits any kind.
sources.FIRST_SAFE_FORMAT = 3

---The keys that lead to an event's messages, by its type.
---@type table<string, string[]>
local MESSAGE_KEYS = {
  ["user/message"] = { "data" },
  ["agent/inbox/spliced"] = { "data", "inserted", "*" },
  ["session/title-llm-request"] = { "data", "messages", "*" },
}

-- Our kinds, each with a summary for a source that lacks one.
local OURS = {
  [records.NOTICE_KIND] = "The workspace changed",
  [records.HANDOFF_KIND] = "Handoff from an earlier session",
}

local ADMITTED = tables.set({
  "agent-instructions",
  "agent-message",
  "coordinator",
  "goal",
  "model",
  "plugin",
  "session-reference",
  "skill-catalog",
  "skill-invocation",
  "subagent-report",
  "subagent-settled",
  "team-message",
  "tool",
  "user",
  "webhook",
})

---@param kind any
---@return boolean
function sources.is_ours(kind)
  return OURS[kind] ~= nil
end

---Opens a log for the events that can hold sources.
---@param log DshLog
---@return JsonlReader?, string? message, string? code
function sources.open(log)
  local types = tables.sorted_keys(MESSAGE_KEYS)
  return jsonl.open(log.path, { format = log.format, keys = records.KEYS, types = types })
end

---@param source LoggedSource
---@return Message? that carries it
function sources.message_of(source)
  return records.message({ type = "user/message", data = json.decode(source.message) })
end

---The sources in a line that DSH would refuse, ours and other plugins', in order.
---@param line string
---@param event_type string as a reader from `open` gives it
---@return LoggedSource[]
function sources.refused_in(line, event_type)
  local refused = {}
  for _, message in ipairs(jsonl.locate(line, table.unpack(MESSAGE_KEYS[event_type]))) do
    local source = jsonl.locate(message.json, "source")[1]
    local kind = source and json.decode(jsonl.pick(source.json, "kind") or "")
    if type(kind) == "string" and not ADMITTED[kind] then
      table.insert(refused, {
        kind = kind,
        json = source.json,
        offset = message.offset + source.offset,
        message = message.json,
      })
    end
  end
  return refused
end

---What takes the place of one of our sources. DSH refuses any further key.
---@param source string JSON
---@return string json
function sources.mended(source)
  local kind = json.decode(assert(jsonl.pick(source, "kind")))
  local summary = jsonl.pick(source, "summary") or ""
  if not text.starts_with(summary, '"') then
    summary = text.quote(OURS[kind])
  end
  return ('{"kind":"plugin","plugin":"%s","form":"notice","summary":%s}'):format(kind, summary)
end

---Mends a decoded event. This shares no offsets with `refused_in`, and so can check a copy.
---@param value any
---@param key? string and the further keys that lead to messages
local function mend_decoded(value, key, ...)
  if type(value) ~= "table" then
    return
  elseif key == "*" then
    for _, element in ipairs(value) do
      mend_decoded(element, ...)
    end
  elseif key then
    mend_decoded(value[key], ...)
  elseif type(value.source) == "table" and sources.is_ours(value.source.kind) then
    value.source = json.decode(sources.mended(json.encode(value.source)))
  end
end

---Whether a line is the same event as `old`, with our sources mended.
---@param old string
---@param event_type string?
---@param new string?
---@return boolean
function sources.is_mended_copy(old, event_type, new)
  local keys = MESSAGE_KEYS[event_type]
  if not (keys and new and jsonl.validate(old)) then
    return old == new
  end
  local expected = json.decode(old)
  mend_decoded(expected, table.unpack(keys))
  return json.encode(expected) == json.encode((json.decode(new)))
end

return sources
