-- The `wk` table that every policy script sees.
local text = require("base.text")

---@class wk
local wk = {
  length = text.length,
  head = text.head,
  tail = text.tail,
  trim = text.trim,
  collapse = text.collapse,
  lines = text.lines,
  starts_with = text.starts_with,
  ends_with = text.ends_with,
  quote = text.quote,
  tokens = text.tokens,
  count = text.count,
}

---@param count number
---@return number ms
function wk.seconds(count)
  return count * 1000
end

---@param count number
---@return number ms
function wk.minutes(count)
  return count * 60000
end

---@param count number
---@return number ms
function wk.hours(count)
  return count * 3600000
end

return wk
