-- Where in a config file something stands.
local failure = require("base.failure")
local text = require("base.text")

local place = {}

---Deeper nesting is refused, so that a reader cannot run out of stack.
place.MAX_DEPTH = 190

---@param source string
---@return integer offset of the first byte after any byte-order mark
function place.start(source)
  return text.starts_with(source, text.BYTE_ORDER_MARK) and #text.BYTE_ORDER_MARK + 1 or 1
end

---@param source string
---@return string the line end that the file uses
function place.line_end(source)
  local first = source:find("\n", 1, true)
  return first and source:sub(first - 1, first - 1) == "\r" and "\r\n" or "\n"
end

---@param source string
---@param offset integer
---@return integer offset of the start of that line
function place.line_start(source, offset)
  return source:sub(1, offset - 1):match("^.*\n()") or place.start(source)
end

---@param source string
---@param first integer
---@param last integer one less than `first`, to insert
---@param replacement string
---@return string
function place.splice(source, first, last, replacement)
  return source:sub(1, first - 1) .. replacement .. source:sub(last + 1)
end

---Throws a failure that begins with `file:line:column`.
---@param file string
---@param source string
---@param offset integer
---@param complaint string
function place.refuse(file, source, offset, complaint)
  local _, line_ends = source:sub(1, offset - 1):gsub("\n", "")
  local before = text.valid(source:sub(place.line_start(source, offset), offset - 1))
  failure.raise("%s:%d:%d: %s", file, line_ends + 1, text.length(before) + 1, complaint)
end

---@param file string
---@param source string
function place.check_encoding(file, source)
  if source:find("^\xFF\xFE") or source:find("^\xFE\xFF") then
    place.refuse(file, source, 1, "this is UTF-16; save it as UTF-8")
  end
end

return place
