-- Makes the mended copy of a log, and checks it.
local failure = require("base.failure")
local hosts = require("hosts")
local json = require("base.json")
local jsonl = require("core.jsonl")
local lineage = require("handoff.lineage")
local records = require("hosts.dsh.records")
local sources = require("compat.repair.sources")
local splice = require("core.splice")

local rewrite = {}

---The next handoff needs facts that the mended source has no room for.
---@param source LoggedSource
local function save_lineage(source)
  local handoff = hosts.message({ type = "user/message", data = json.decode(source.message) })
  if handoff then
    failure.check(lineage.save(handoff.text, handoff.lineage))
  end
end

---@param log StoredLog
---@param output integer the descriptor of an empty file
function rewrite.write(log, output)
  local options = { format = log.format, types = sources.EVENT_TYPES }
  local reader <close> = failure.check(jsonl.open(log.path, options))
  local copy <close> = failure.check(splice.open(log.path, log.format, output))
  local saved
  for line, event_type, _, offset in reader.next, reader do
    for _, source in ipairs(sources.refused_in(line, event_type)) do
      -- A handoff is logged when it is queued, and again when it is sent.
      if source.kind == records.HANDOFF_KIND and source.message ~= saved then
        save_lineage(source)
        saved = source.message
      end
      if sources.is_ours(source.kind) then
        local mended = sources.mended(source.json)
        failure.check(copy:replace(offset + source.offset, #source.json, mended))
      end
    end
  end
  failure.check(copy:finish())
end

---Mends a decoded event. This shares no offsets with `write`, and so can check it.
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

---@param old string
---@param event_type string?
---@param new string?
---@return boolean
local function is_same_event(old, event_type, new)
  local keys = sources.MESSAGE_KEYS[event_type]
  if not (keys and new and jsonl.validate(old)) then
    return old == new
  end
  local expected = json.decode(old)
  mend_decoded(expected, table.unpack(keys))
  return json.encode(expected) == json.encode((json.decode(new)))
end

---Throws unless the copy decodes to the log's events, with our sources mended.
---@param log StoredLog
---@param copy string its path
function rewrite.verify(log, copy)
  local options = { format = log.format, torn = true }
  local old <close> = failure.check(jsonl.open(log.path, options))
  local new <close> = failure.check(jsonl.open(copy, options))
  for line, event_type, number in old.next, old do
    if not is_same_event(line, event_type, (new:next())) then
      failure.raise("the mended copy differs from it at line %d", number)
    end
  end
  failure.check(not new:next(), "the mended copy has more lines than it")
end

return rewrite
