-- How Codex takes turns back. A legacy rollout logs how many. A paginated thread goes on in a new
-- file, whose first line has the ordinal of the first record that it replaces.
local jsonl = require("core.jsonl")
local kinds = require("hosts.codex.kinds")

local rewinds = {}

local HEAD_BYTES = 256 -- more than the whole of a rollback's record

---@param line string
---@param ... string keys
---@return integer?
local function integer_at(line, ...)
  return math.tointeger(tonumber(jsonl.pick(line, ...) or ""))
end

---@param line string
---@param kind string?
---@param trail table
---@return boolean
function rewinds.turns_back(line, kind, trail)
  if kind == "session_meta" then
    local is_later = trail.has_meta == true
    trail.has_meta = true
    return is_later
  end
  return kind == "event_msg" and line:sub(1, HEAD_BYTES):find("thread_rolled_back", 1, true) ~= nil
end

---@param ranges LineRange[]
---@param first integer
---@param last integer
local function abandon(ranges, first, last)
  while ranges[1] and ranges[#ranges].last >= first do
    first = math.min(first, table.remove(ranges).first)
  end
  table.insert(ranges, { first = first, last = last })
end

---@param lines fun(): string?, string?, integer
---@return LineRange[]
function rewinds.abandoned(lines)
  local ranges = {}
  -- Of the lines that stand so far: where each prompt's turn begins, and each ordinal's line.
  local turns, ordinals, numbers = {}, {}, {}
  local turn_start
  for line, kind, number in lines do
    local event = kind == "event_msg" and kinds.of(line, kind)
    local ordinal, first = integer_at(line, "ordinal"), nil
    if event == "task_started" then
      turn_start = number
    elseif event == "user_message" then
      table.insert(turns, turn_start or number)
      turn_start = nil
    elseif event == "thread_rolled_back" then
      for _ = 1, math.min(integer_at(line, "payload", "num_turns") or 0, #turns) do
        first = table.remove(turns)
      end
    elseif kind == "session_meta" and ordinal and not jsonl.pick(line, kinds.MARK) then
      while ordinals[1] and ordinals[#ordinals] >= ordinal do
        ordinals[#ordinals], first = nil, table.remove(numbers)
      end
    end
    if first then
      abandon(ranges, first, number - 1)
    end
    if ordinal then
      table.insert(ordinals, ordinal)
      table.insert(numbers, number)
    end
  end
  return ranges
end

return rewinds
