-- Decodes one line of a running DSH's log.
local json = require("base.json")
local limit_depth = require("hosts.limit_depth")
local records = require("hosts.dsh.records")
local tables = require("base.tables")

-- Migrating a log renumbers its events, but neither adds nor drops any of these.
local LANDMARKS = tables.set(records.MESSAGE_TYPES)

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
    is_landmark = LANDMARKS[event.type] == true,
    bytes = #line,
  }
  limit_depth(entry)
  return entry
end
