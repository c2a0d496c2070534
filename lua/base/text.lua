-- Text helpers. A "char" is a UTF-16 code unit, as in JavaScript. All run in linear time.
local core = require("core.text")

local text = {
  length = core.length,
  head = core.head,
  tail = core.tail,
  valid = core.valid,
  escape = core.escape,
  BYTE_ORDER_MARK = "\u{FEFF}",
}

---@param value string
---@return string json
function text.quote(value)
  return '"' .. core.escape(value) .. '"'
end

---@param value string
---@return string
function text.trim(value)
  local first = value:find("%S")
  return first and value:match("^.*%S", first) or ""
end

---@param value string
---@return boolean
function text.is_blank(value)
  return not value:find("%S")
end

---Each run of white space becomes one space, and the ends are trimmed.
---@param value string
---@return string
function text.collapse(value)
  return text.trim((value:gsub("%s+", " ")))
end

---@param value string
---@param prefix string
---@return boolean
function text.starts_with(value, prefix)
  return value:sub(1, #prefix) == prefix
end

---@param value string
---@param suffix string
---@return boolean
function text.ends_with(value, suffix)
  return suffix == "" or value:sub(-#suffix) == suffix
end

---@param value string
---@param patterns string[]
---@return boolean
function text.matches_any(value, patterns)
  for _, pattern in ipairs(patterns) do
    if value:find(pattern) then
      return true
    end
  end
  return false
end

---@param value string
---@return string pattern that matches just that text
function text.as_pattern(value)
  return (value:gsub("%p", "%%%0"))
end

---The lines without their newlines. A final newline starts no further line.
---@param value string
---@return string[]
function text.lines(value)
  local lines, first = {}, 1
  while first <= #value do
    -- A plain search is many times faster than a pattern.
    local newline = value:find("\n", first, true) or #value + 1
    lines[#lines + 1] = value:sub(first, newline - 1)
    first = newline + 1
  end
  return lines
end

---A line whole or, if it is over `max_chars`, sentence by sentence. Joined, they give the line again.
---@param line string
---@param max_chars integer
---@return string[]
function text.pieces(line, max_chars)
  if core.length(line) <= max_chars then
    return { line }
  end
  local sentences = {}
  -- No UTF-8 text holds the byte FF.
  local marked = line:gsub("[.!?] +", "%0\xFF"):gsub("。", "。\xFF")
  for sentence in marked:gmatch("[^\xFF]+") do
    table.insert(sentences, sentence)
  end
  return sentences
end

---@param value string
---@return string value without a byte-order mark at its start
function text.without_mark(value)
  if text.starts_with(value, text.BYTE_ORDER_MARK) then
    return value:sub(#text.BYTE_ORDER_MARK + 1)
  end
  return value
end

---A file as an editor may have saved it, without a byte-order mark and with LF line ends.
---@param value string
---@return string
function text.clean(value)
  value = text.without_mark(value)
  if value:find("\r", 1, true) then
    value = value:gsub("\r\n", "\n")
  end
  return core.valid(value)
end

---Cuts to `limit` chars, the last of them an ellipsis.
---@param value string
---@param limit integer
---@return string
function text.ellipsize(value, limit)
  if #value <= limit or core.length(value) <= limit then
    return value
  end
  return core.head(value, limit - 1) .. "…"
end

---Safe to show on a terminal: control characters other than newline and tab are spelled out.
---@param value string
---@return string
function text.printable(value)
  return (
    core.valid(value):gsub("[\0-\8\11-\31\127]", core.escape):gsub("\xC2[\x80-\x9F]", core.escape)
  )
end

---@param value string
---@return string line that is safe to show on a terminal
function text.printable_line(value)
  return text.printable(text.collapse(value))
end

---An estimate that errs high, for Chinese too.
---@param value string
---@return integer
function text.tokens(value)
  local plain, escaped, other = core.census(value)
  return (4 * plain + 6 * escaped + 9) // 10 + other
end

---"1 file", "2 files".
---@param count integer
---@param noun string
---@param plural? string
---@return string
function text.count(count, noun, plural)
  return ("%d %s"):format(count, count == 1 and noun or plural or noun .. "s")
end

---Turns each `%41` into its byte.
---@param value string
---@return string
function text.percent_decode(value)
  return (
    value:gsub("%%(%x%x)", function(digits)
      return string.char(tonumber(digits, 16))
    end)
  )
end

return text
