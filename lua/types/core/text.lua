---@meta core.text
-- Lengths are UTF-16 code units, and no cut splits a code point.

---@class core.text
local text = {}

---@param value string
---@return integer
function text.length(value) end

---The longest start of `value` within `limit`.
---@param value string
---@param limit integer
---@return string
function text.head(value, limit) end

---The longest end of `value` within `limit`.
---@param value string
---@param limit integer
---@return string
function text.tail(value, limit) end

---Counts code points by kind.
---@param value string
---@return integer plain ASCII
---@return integer escaped quotes and backslashes
---@return integer other
function text.census(value) end

---Puts U+FFFD in place of each byte that is not UTF-8.
---@param value string
---@return string
function text.valid(value) end

---As inside a JSON string: valid UTF-8, on one line, free of control characters.
---@param value string
---@return string
function text.escape(value) end

return text
