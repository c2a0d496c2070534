-- Cuts sources into the passages that are indexed. All words of a query must be in one passage.
local document = require("memory.document")
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")

---@class Passage
---@field tier string
---@field text string
---@field role? "user"|"assistant"|"call"|"tool"
---@field line? integer
---@field seq? integer
---@field time? number

local passages = {}

---The search tool's name, and the tag around its results. Neither its calls nor its results are
---indexed: every search would find the earlier ones, and keep deleted sessions findable.
passages.TOOL = "project_search"
passages.RESULTS_TAG = "project-search-results"

local MCP_SUFFIX = "__" .. passages.TOOL -- a host puts the server's name before it
local MAX_BYTES = 16384
local SEAM_BYTES = 256
local TITLE_LINES = 2

---@param call ToolCall
---@return string
local function describe_call(call)
  local arguments, parts = call.arguments, { call.name }
  for _, key in ipairs(tables.sorted_keys(arguments)) do
    local value = arguments[key]
    if type(value) == "string" then
      table.insert(parts, ('%s: "%s"'):format(key, value))
    else
      table.insert(parts, ("%s: %s"):format(key, json.encode(value)))
    end
  end
  return text.valid(table.concat(parts, "\n"))
end

---In Code Mode they come inside the output of another tool.
---@param output string
---@return string
local function without_results(output)
  local opening, closing = "<" .. passages.RESULTS_TAG .. ">", "</" .. passages.RESULTS_TAG .. ">"
  local kept, from = {}, 1
  while true do
    local first = output:find(opening, from, true)
    local last = first and select(2, output:find(closing, first, true))
    if not last then
      return table.concat(kept) .. output:sub(from)
    end
    table.insert(kept, output:sub(from, first - 1))
    from = last + 1
  end
end

---@param entry LogEntry
---@return Passage[] passages not yet redacted
function passages.of_entry(entry)
  local message, found = entry.message, {}
  if not message or message.role == "handoff" or message.is_inherited or message.is_inner then
    return found
  end
  local function add(tier, role, said)
    if not text.is_blank(said) then
      local line, seq, time = entry.line, message.seq, message.time
      table.insert(
        found,
        { tier = tier, role = role, text = said, line = line, seq = seq, time = time }
      )
    end
  end
  if message.role == "tool" then
    add("tools", "tool", without_results(message.text))
  else
    add("talk", message.role, message.text)
  end
  for _, call in ipairs(message.calls) do
    if call.name ~= passages.TOOL and not text.ends_with(call.name, MCP_SUFFIX) then
      add("tools", "call", describe_call(call))
    end
  end
  return found
end

---One for each top-level list item or paragraph.
---@param memory string redacted
---@return Passage[]
function passages.of_memory(memory)
  return tables.filter_map(document.entries(memory), function(entry)
    return { tier = "notes", line = TITLE_LINES + entry.first, text = entry.text }
  end)
end

---Long text is cut at a line end, else at a space, else anywhere with an overlap.
---@param source string valid UTF-8
---@return string[]
function passages.split(source)
  local pieces, from = {}, 1
  while #source - from >= MAX_BYTES do
    local seam = from + MAX_BYTES - SEAM_BYTES
    local ending = source:sub(seam, seam + SEAM_BYTES - 1)
    local space = ending:find("\n", 1, true) or ending:find(" ", 1, true)
    if space then
      table.insert(pieces, source:sub(from, seam + space - 1))
      from = seam + space
    else
      -- With 0, utf8.offset gives the start of the character that holds a byte.
      table.insert(pieces, source:sub(from, utf8.offset(source, 0, seam + SEAM_BYTES) - 1))
      from = utf8.offset(source, 0, seam)
    end
  end
  table.insert(pieces, source:sub(from))
  return pieces
end

return passages
