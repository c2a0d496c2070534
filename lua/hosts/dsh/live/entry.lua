-- Decodes one line of a running DSH's log.
local json = require("base.json")
local records = require("hosts.dsh.records")
local tables = require("base.tables")

local MAX_DEPTH = 50 -- a job takes 64 levels, and an entry is sent inside a few

-- Migrating a log renumbers its events, but neither adds nor drops any of these.
local LANDMARKS = tables.set(records.MESSAGE_TYPES)

---A model can nest a call's arguments at will. What lies too deep for a job is left out.
---@param value table
---@param levels integer
local function limit_depth(value, levels)
  for key, member in pairs(value) do
    if type(member) == "table" and levels == 1 then
      value[key] = nil
    elseif type(member) == "table" then
      limit_depth(member, levels - 1)
    end
  end
end

---@param line any
---@return ConversationEntry? entry nil unless the line is a JSON object
return function(line)
  local event = type(line) == "string" and json.decode(line)
  if type(event) ~= "table" then
    return nil
  end
  local entry = {
    position = event.seq,
    time = tonumber(event.time) or 0,
    message = records.message(event),
    inner_calls = records.inner_calls(event),
    is_landmark = LANDMARKS[event.type] == true,
    bytes = #line,
  }
  limit_depth(entry, MAX_DEPTH)
  return entry
end
