-- The titles of a handoff's new session in DSH.
local text = require("base.text")

local titles = {}

local LABEL_CHARS = 8
local MAX_BYTES = 80 -- DSH cuts off the rest
local SEPARATOR = " · "

-- The browser half looks into each new session whose title starts as `done` does.
local MARKS = { done = "↪ handoff", abandoned = "handoff deferred", failed = "handoff failed" }

---What stands for a session that has no title. Release 1.0.0 always used it.
---@param session string
---@return string
function titles.label(session)
  return text.head(session:gsub("^session%-", ""), LABEL_CHARS)
end

---@param title string
---@return string? rest what follows the mark of a session that has taken over
local function after_mark(title)
  return title:match("^" .. MARKS.done .. SEPARATOR .. "(.+)$")
end

---@param title string
---@return string? label of the session that handed off, if the title is as release 1.0.0 gave it
function titles.label_in(title)
  local rest = after_mark(title) or ""
  return #rest == LABEL_CHARS and rest:match("^%x+$") or nil
end

---@param title string that of the session that hands off
---@param first_words string? the person's, in the first session of the chain
---@return string topic
---@return integer handoffs that have led to that session
local function read(title, first_words)
  local rest = after_mark(title)
  if not rest then
    return title, 0
  end
  local topic, count = rest:match("^(.+)" .. SEPARATOR .. "(%d%d?%d?%d?)$")
  if first_words and titles.label_in(title) then
    topic = text.collapse(first_words)
  end
  return topic or rest, math.tointeger(tonumber(count)) or 1
end

---@param topic string
---@param max_bytes integer
---@return string
local function shortened(topic, max_bytes)
  local chars = max_bytes
  while #text.ellipsize(topic, chars) > max_bytes do
    chars = chars - 1
  end
  return text.ellipsize(topic, chars)
end

---From the second handoff of a chain on, the title ends in their number.
---@param ending "done"|"abandoned"|"failed"
---@param parent { id: string, title: string?, first_words: string? }
---@return string
function titles.of_successor(ending, parent)
  local topic, earlier = titles.label(parent.id), 0
  if parent.title and not text.is_blank(parent.title) then
    topic, earlier = read(parent.title, parent.first_words)
  end
  local start = MARKS[ending] .. SEPARATOR
  local number = earlier > 0 and SEPARATOR .. earlier + 1 or ""
  return start .. shortened(topic, MAX_BYTES - #start - #number) .. number
end

return titles
