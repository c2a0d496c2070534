-- The pi harness, whose logs an earlier plugin archived. They are only ever read.
local message = require("hosts.message")

local ROLES = { user = "user", assistant = "assistant", toolResult = "tool" }

local table_or_empty = message.table_or_empty

---@param record table
---@return Message?
local function decode(record)
  local body = table_or_empty(record.message)
  if record.type ~= "message" or not ROLES[body.role] then
    return nil
  end
  local texts, calls = {}, {}
  if type(body.content) == "string" then
    table.insert(texts, body.content)
  end
  for _, item in ipairs(table_or_empty(body.content)) do
    local block = table_or_empty(item)
    if block.type == "text" and type(block.text) == "string" then
      table.insert(texts, block.text)
    elseif block.type == "toolCall" and type(block.name) == "string" then
      local arguments = table_or_empty(block.arguments)
      table.insert(calls, { name = block.name, kind = "other", arguments = arguments, paths = {} })
    end
  end
  return message.new(ROLES[body.role], table.concat(texts), calls, record)
end

---@type Host
return { message_types = { "message" }, message = decode }
