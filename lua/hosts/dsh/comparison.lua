-- Tells whether one log of a session holds all the events of another, however DSH has respelt them.
local json = require("base.json")
local jsonl = require("core.jsonl")
local records = require("hosts.dsh.records")
local tables = require("base.tables")
local text = require("base.text")

local comparison = {}

---@param line string?
---@param key string
---@return number?
local function number_in(line, key)
  return line and tonumber(jsonl.pick(line, key) or "")
end

local REPAIRED_KINDS = tables.set({ records.HANDOFF_KIND, records.NOTICE_KIND })

---`watchkeep repair` respells these sources in the host's log, and leaves each message as it was.
---@param value any an event, or a part of one
local function forget_spelling(value)
  if type(value) ~= "table" then
    return
  end
  local producer = records.producer(value.source)
  if REPAIRED_KINDS[producer] then
    value.source = producer
  end
  for _, part in pairs(value) do
    forget_spelling(part)
  end
end

---An event that went through the host's store can come back with its keys in another order. And a
---host stopped in mid-step does not store that step's end: it writes another when it resumes.
---@param line string
---@return string
local function essence(line)
  local event = json.decode(line)
  if type(event) == "table" and event.type == "step/end" then
    event.time = nil
  end
  forget_spelling(event)
  return event and json.encode(event) or line
end

---@param old string
---@param new string
---@return boolean
local function is_same_event(old, new)
  local was_torn = text.starts_with(new, old)
  return was_torn or essence(old) == essence(new)
end

---Walks both logs once, lining their events up by `seq`.
---@param old JsonlReader
---@param new JsonlReader
---@return boolean
function comparison.holds_every_event(old, new)
  new:next() -- its header
  local current = new:next()
  for line, kind in old.next, old do
    if line == current then
      current = new:next()
    else
      -- A packed row stands for a run of stream chunks, which a live session has one by one.
      local packed_from = number_in(line, "seq0")
      local seq = packed_from or number_in(line, "seq") or -1
      while (number_in(current, "seq") or number_in(current, "seq0") or seq) < seq do
        current = new:next()
      end
      local needs_no_twin = kind == "session" or (packed_from and current)
      if not needs_no_twin then
        if not (current and is_same_event(line, current)) then
          return false
        end
        current = new:next()
      end
    end
  end
  return true
end

return comparison
