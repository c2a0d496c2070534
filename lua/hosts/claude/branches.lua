-- Each record of Claude Code's names its parent, so a log is a tree. A rewind starts a new branch,
-- and the conversation that goes on is the one that leads to the last message.
local jsonl = require("core.jsonl")
local sift = require("hosts.claude.sift")
local tables = require("base.tables")

local branches = {}

local QUOTED_UUID_BYTES = 38
local LINKED = tables.set({ "user", "assistant", "attachment", "system", "progress", sift.OMITTED })

---Inside a string these quotes would be escaped, so they can only be a key's.
---@param line string a user record
---@return boolean
local function is_tool_result(line)
  return line:find('"tool_use_id"', 1, true) ~= nil
end

---@param line string
---@param kind string?
---@param trail table
---@return boolean
function branches.turns_back(line, kind, trail)
  if not LINKED[kind] then
    return false
  end
  local parent, uuid = jsonl.members(line, "parentUuid", "uuid")
  -- The result of a call hangs on that call, even when others were made after it.
  if trail.last and parent ~= trail.last and not (kind == "user" and is_tool_result(line)) then
    trail.has_branched = true
  end
  trail.last = uuid or trail.last
  if trail.has_branched and (kind == "user" or kind == "assistant") then
    trail.has_branched = nil
    return true
  end
  return false
end

---The ends of a UUID, as an integer, take a quarter of its memory.
---@param quoted string?
---@return integer|string|nil
local function key_of(quoted)
  if not quoted or quoted == "null" then
    return nil
  end
  if #quoted == QUOTED_UUID_BYTES then
    return tonumber(quoted:sub(2, 9) .. quoted:sub(-9, -2), 16) or quoted
  end
  return quoted
end

---A compaction and some hooks start a new root, reports of progress hang anywhere, and a parent may
---have been pruned. None of that takes anything back.
---@param line string
---@param kind string?
---@param parent string? as it is logged
---@param line_of table<integer|string, integer> by key
---@return integer? number 0 for a new beginning; nil if it just follows the record before it
local function parent_of(line, kind, parent, line_of)
  if kind == "progress" then
    return nil
  elseif parent ~= "null" then
    return line_of[key_of(parent)]
  elseif kind == "user" and not jsonl.pick(line, "isCompactSummary") then
    return 0
  end
  return line_of[key_of(jsonl.pick(line, "logicalParentUuid"))]
end

---All by line number.
---@class ClaudeTree
---@field parts table<integer, "prompt"|"reply"|"result"|"other"> of the records that are in it
---@field jumps table<integer, integer> the parents that are not the record before; 0 for a root
---@field repeats table<integer, true>
---@field leaf integer the last message

---@param line string
---@param kind string?
---@return "prompt"|"reply"|"result"|"other"
local function part_of(line, kind)
  if kind ~= "user" then
    return kind == "assistant" and "reply" or "other"
  elseif is_tool_result(line) then
    return "result"
  end
  return line:find('"isMeta":true', 1, true) and "other" or "prompt"
end

---@param lines fun(): string?, string?, integer
---@param header SessionHeader
---@return ClaudeTree
local function read_tree(lines, header)
  local tree = { parts = {}, jumps = {}, repeats = {}, leaf = 0 }
  local line_of, previous_uuid = {}, nil
  for line, kind, number in lines do
    local parent, sidechain, uuid = jsonl.members(line, "parentUuid", "isSidechain", "uuid")
    local key = (header.subagent or sidechain ~= "true") and key_of(uuid)
    if key and line_of[key] then
      tree.repeats[number] = true
    elseif key then
      if parent ~= previous_uuid then
        tree.jumps[number] = parent_of(line, kind, parent, line_of)
      end
      local tail = kind == "system"
        and key_of(jsonl.pick(line, "compactMetadata", "preservedSegment", "tailUuid"))
      if tail and line_of[tail] then
        line_of[tail] = number -- what follows a preserved message follows the compaction
      end
      local part = part_of(line, kind)
      tree.parts[number], line_of[key], previous_uuid = part, number, uuid
      if part == "prompt" or part == "reply" then
        tree.leaf = number
      end
    end
  end
  return tree
end

---Calls that run side by side branch too, but their branches hold no prompt and lead to a result.
---@param tree ClaudeTree
---@param first integer
---@param last integer the conversation passes over these lines
---@param next_part string its first message after them
---@return LineRange? abandoned without the bookkeeping around it, which is the whole session's
local function taken_back(tree, first, last, next_part)
  local range, is_rewind = {}, false
  for number = first, last do
    local part = tree.parts[number]
    if part then
      range.last = number
      if part ~= "other" and not range.first then
        range.first = number
      end
    end
    is_rewind = is_rewind or part == "prompt" or (part == "reply" and next_part == "prompt")
  end
  return is_rewind and range or nil
end

---@param lines fun(): string?, string?, integer
---@param header SessionHeader
---@return LineRange[]
function branches.abandoned(lines, header)
  local tree, ranges = read_tree(lines, header), {}
  local child, next_part = tree.leaf, "other"
  while child > 0 do
    local part, parent = tree.parts[child] or "other", tree.jumps[child] or child - 1
    next_part = part == "other" and next_part or part
    local range = tree.jumps[child] and taken_back(tree, parent + 1, child - 1, next_part)
    if range then
      table.insert(ranges, range)
      for number = range.first, range.last do
        tree.repeats[number] = nil
      end
    end
    child = parent
  end
  for number in pairs(tree.repeats) do
    table.insert(ranges, { first = number, last = number, is_repeat = true })
  end
  table.sort(ranges, function(a, b)
    return a.first < b.first
  end)
  return ranges
end

---A record that Claude Code has rewritten is still the same record.
---@param line string
---@return string?
function branches.record_key(line)
  return jsonl.pick(line, "uuid")
end

return branches
