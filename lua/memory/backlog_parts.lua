-- A session's pending messages, in small files of JSON lines, so that no step costs more as they
-- grow. Only what a `Part` describes counts, and bytes that it describes never change. It blocks.
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local json = require("base.json")
local tables = require("base.tables")

---@class Part
---@field name? string of its file; none until it is written
---@field messages? PendingMessage[] until then
---@field bytes integer of its file
---@field size integer those of them that are conversation
---@field count integer
---@field first integer the `seq` of its first message
---@field last integer
---@field oldest number the time of its first message
---@field newest number
---@field round integer of its last message
---@field turns integer the person's messages in that round

local parts = {}

local FULL_BYTES = 128 * 1024
local ENVELOPE_BYTES = 100 -- about what a line has besides its conversation
local PRIVATE = { private = true }

---@param message PendingMessage
---@return string
local function line_of(message)
  return json.encode(message) .. "\n"
end

---@param message PendingMessage
---@param bytes integer of its line
---@return integer
local function size_of(message, bytes)
  return message.size or math.max(#message.text, bytes - ENVELOPE_BYTES, 1)
end

---@param part Part?
---@param message PendingMessage
---@param bytes integer of its line
---@return Part
local function counting(part, message, bytes)
  part = part or { bytes = 0, count = 0, first = message.seq, oldest = message.time, messages = {} }
  part.size = (part.size or 0) + size_of(message, bytes)
  if part.round ~= message.round then
    part.round, part.turns = message.round, 0
  end
  if message.role == "user" then
    part.turns = part.turns + 1
  end
  part.bytes, part.count = part.bytes + bytes, part.count + 1
  part.last, part.newest = message.seq, message.time
  return part
end

---@param messages PendingMessage[]
---@return Part[] unwritten
function parts.of(messages)
  local made, open = {}, nil
  for _, message in ipairs(messages) do
    open = counting(open, message, #line_of(message))
    table.insert(open.messages, message)
    if open.count == 1 then
      table.insert(made, open)
    end
    if open.bytes >= FULL_BYTES then
      open = nil
    end
  end
  return made
end

---@param folder string
---@param part Part
---@return PendingMessage[] messages fewer than it should have, if its file is damaged or gone
function parts.read(folder, part)
  if part.messages then
    return part.messages
  end
  local messages = {}
  for line in (fs.read(folder .. "/" .. part.name) or ""):sub(1, part.bytes):gmatch("[^\n]+") do
    local message = json.decode(line)
    if type(message) == "table" and message.seq then
      table.insert(messages, message)
    end
  end
  return messages
end

---A new list. Only the parts that are concerned are read, and they become unwritten ones.
---@param folder string
---@param list Part[]
---@param is_concerned fun(part: Part): boolean
---@param change fun(message: PendingMessage): PendingMessage? nil leaves it out
---@return Part[]
function parts.changed(folder, list, is_concerned, change)
  local result = {}
  for _, part in ipairs(list) do
    if is_concerned(part) then
      tables.extend(result, parts.of(tables.filter_map(parts.read(folder, part), change)))
    else
      table.insert(result, part)
    end
  end
  return result
end

---@param folder string
---@param part Part?
---@return boolean
local function has_room(folder, part)
  if not (part and part.name and part.bytes < FULL_BYTES) then
    return false
  end
  local path = folder .. "/" .. part.name
  -- It is longer if a process died after appending.
  return fs.kind(path) == "file" and #(fs.read_part(path, part.bytes - 1, 2) or "") == 1
end

---Fills the last part, and adds unwritten ones for the rest.
---@param folder string
---@param list Part[]
---@param messages PendingMessage[]
function parts.append(folder, list, messages)
  local last, lines = list[#list], {}
  if has_room(folder, last) then
    while messages[#lines + 1] and last.bytes < FULL_BYTES do
      local message = messages[#lines + 1]
      table.insert(lines, line_of(message))
      counting(last, message, #lines[#lines])
    end
  end
  if lines[1] then
    failure.check(fs.append(folder .. "/" .. last.name, table.concat(lines), PRIVATE))
  end
  tables.extend(list, parts.of(tables.last(messages, #messages - #lines)))
end

---Gives each unwritten part a file.
---@param folder string
---@param list Part[]
function parts.write(folder, list)
  for _, part in ipairs(list) do
    if part.messages then
      local name = digest.uuid():sub(1, 13) .. ".jsonl"
      local content = table.concat(tables.filter_map(part.messages, line_of))
      failure.check(fs.make_folder(folder, PRIVATE))
      failure.check(fs.replace(folder .. "/" .. name, content, PRIVATE))
      part.name, part.bytes, part.messages = name, #content, nil
    end
  end
end

---Removes the files of all other parts.
---@param folder string
---@param list Part[]
function parts.keep_only(folder, list)
  local kept = tables.by_key(list, "name")
  for _, name in ipairs(fs.list(folder)) do
    if not kept[name] then
      fs.remove(folder .. "/" .. name)
    end
  end
  if not list[1] then
    fs.remove(folder)
  end
end

---@param list Part[]
---@param measure "count"|"size"
---@return integer
function parts.total(list, measure)
  local total = 0
  for _, part in ipairs(list) do
    total = total + part[measure]
  end
  return total
end

---@param folder string
---@param list Part[]
---@param size integer
---@return Part[] ending from the message with which that size is reached
function parts.last(folder, list, size)
  local first = #list
  while first > 1 and list[first].size < size do
    size, first = size - list[first].size, first - 1
  end
  local messages, count = parts.read(folder, list[first]), 0
  while count < #messages and size > 0 do
    local message = messages[#messages - count]
    size, count = size - size_of(message, #line_of(message)), count + 1
  end
  return tables.extend(parts.of(tables.last(messages, count)), tables.last(list, #list - first))
end

---@param part Part
---@param seqs integer[]
---@return boolean
function parts.may_hold(part, seqs)
  for _, seq in ipairs(seqs) do
    if part.first <= seq and seq <= part.last then
      return true
    end
  end
  return false
end

return parts
