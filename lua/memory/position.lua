-- How far a session's conversation has been read. A `seq` alone will not do: DSH renumbers a log's
-- events when it migrates it, though it keeps their order and their times.
local digest = require("core.digest")
local failure = require("base.failure")
local json = require("base.json")
local tables = require("base.tables")

---Release 1.0.0 stored only `next`.
---@class Position
---@field next integer the `seq` of the first event that has not been looked at
---@field mark? string a digest of the event before that, to tell whether it is still there
---@field count? integer the events with a message that have been looked at
---@field latest? number none of them is later than this, in epoch milliseconds

---@class Landmark an event with a message
---@field seq integer
---@field time number

local position = {}

-- A migration neither adds nor drops any of these.
local COUNTED = tables.set({ "user/message", "assistant/message", "tool/result" })

---@param line any
---@return table event
function position.decode(line)
  local event = type(line) == "string" and json.decode(line)
  if type(event) ~= "table" or math.type(event.seq) ~= "integer" then
    failure.raise("each event from memory/conversation must be a JSON text with a seq")
  end
  return event --[[@as table]]
end

---@param event table
---@return Landmark?
local function landmark_of(event)
  if COUNTED[event.type] then
    return { seq = event.seq, time = tonumber(event.time) or 0 }
  end
  return nil
end

---@param lines string[] events as JSON
---@return Landmark[]
function position.landmarks(lines)
  return tables.map(tables.map(lines, position.decode), landmark_of)
end

---Moves past one event.
---@param at Position
---@param event table
---@param line string the same as JSON
function position.advance(at, event, line)
  at.next, at.mark = event.seq + 1, digest.sha256(line)
  local landmark = landmark_of(event)
  if landmark then
    at.count = at.count and at.count + 1
    at.latest = math.max(at.latest or 0, landmark.time)
  end
end

---@param at Position
---@param line? string the host's first event from `at.next - 1` on
---@return boolean
function position.is_intact(at, line)
  return type(line) == "string" and digest.sha256(line) == at.mark
end

---Finds the place again. In doubt a message is read twice rather than never.
---@param at Position
---@param landmarks Landmark[] all of the session's, as they are numbered now
---@return Position
function position.relocate(at, landmarks)
  local read = at.count
  -- With no count, an old message that is still in its place shows that nothing has moved.
  for index, landmark in ipairs(landmarks) do
    if not read and landmark.seq == at.next - 1 and landmark.time <= at.latest then
      read = index
    end
  end
  local found = { next = 0, count = 0, latest = at.latest }
  for _, landmark in ipairs(landmarks) do
    if found.count == read or landmark.time > at.latest then
      break
    end
    found.next, found.count = landmark.seq + 1, found.count + 1
  end
  return found
end

return position
