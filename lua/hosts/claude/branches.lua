-- Each record of Claude Code's names its parent, so a log is a tree. A rewind starts a new branch,
-- and the conversation that goes on is the one that leads to the last message.
local jsonl = require("core.jsonl")
local sift = require("hosts.claude.sift")
local tables = require("base.tables")

local branches = {}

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
  if quoted == "null" then
    return nil
  end
  local first, last = (quoted or ""):match('^"(%x%x%x%x%x%x%x%x)%-[%x-]+(%x%x%x%x%x%x%x%x)"$')
  return first and tonumber(first .. last, 16) or quoted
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
---@field parents table<integer, integer> 0 for a root
---@field speakers table<integer, "prompt"|"reply"|"result">
---@field repeats table<integer, true>
---@field leaf integer the last message

---@param lines fun(): string?, string?, integer
---@param header SessionHeader
---@return ClaudeTree
local function read_tree(lines, header)
  local tree = { parents = {}, speakers = {}, repeats = {}, leaf = 0 }
  local line_of, previous = {}, 0
  for line, kind, number in lines do
    local parent, sidechain, uuid = jsonl.members(line, "parentUuid", "isSidechain", "uuid")
    local key = (header.subagent or sidechain ~= "true") and key_of(uuid)
    if key and line_of[key] then
      tree.repeats[number] = true
    elseif key then
      tree.parents[number] = parent_of(line, kind, parent, line_of) or previous
      local tail = kind == "system"
        and key_of(jsonl.pick(line, "compactMetadata", "preservedSegment", "tailUuid"))
      if tail and line_of[tail] then
        line_of[tail] = number -- what follows a preserved message follows the compaction
      end
      line_of[key], previous = number, number
      if kind == "assistant" then
        tree.speakers[number], tree.leaf = "reply", number
      elseif kind == "user" and is_tool_result(line) then
        tree.speakers[number] = "result"
      elseif kind == "user" and jsonl.pick(line, "isMeta") ~= "true" then
        tree.speakers[number], tree.leaf = "prompt", number
      end
    end
  end
  return tree
end

---Calls that run side by side branch too, but their branches hold no prompt and lead to a result.
---@param tree ClaudeTree
---@param range LineRange lines that the conversation passes over
---@param next_speaker string? the first in the conversation after them
---@return boolean
local function was_taken_back(tree, range, next_speaker)
  for number = range.first, range.last do
    local speaker = tree.speakers[number]
    if speaker == "prompt" or (speaker == "reply" and next_speaker == "prompt") then
      return true
    end
  end
  return false
end

---The bookkeeping around a branch is the whole session's.
---@param tree ClaudeTree
---@param range LineRange with a message in it
---@return LineRange
local function trimmed(tree, range)
  while not tree.speakers[range.first] do
    range.first = range.first + 1
  end
  while not tree.parents[range.last] do
    range.last = range.last - 1
  end
  return range
end

---@param lines fun(): string?, string?, integer
---@param header SessionHeader
---@return LineRange[]
function branches.abandoned(lines, header)
  local tree, ranges = read_tree(lines, header), {}
  local child, next_speaker = tree.leaf, nil
  while child > 0 do
    next_speaker = tree.speakers[child] or next_speaker
    local gap = { first = tree.parents[child] + 1, last = child - 1 }
    child = tree.parents[child]
    if was_taken_back(tree, gap, next_speaker) then
      table.insert(ranges, trimmed(tree, gap))
      for number = gap.first, gap.last do
        tree.repeats[number] = nil
      end
    end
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
