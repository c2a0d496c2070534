-- Bytes that are not text, for JSON.
local base64 = {}

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@param group string one to three bytes
---@return string
local function encode_group(group)
  local a, b, c = group:byte(1, 3)
  local bits = a << 16 | (b or 0) << 8 | (c or 0)
  local padding = ("="):byte()
  return string.char(
    DIGITS:byte((bits >> 18) + 1),
    DIGITS:byte((bits >> 12 & 63) + 1),
    b and DIGITS:byte((bits >> 6 & 63) + 1) or padding,
    c and DIGITS:byte((bits & 63) + 1) or padding
  )
end

---@param bytes string
---@return string
function base64.encode(bytes)
  return (bytes:gsub("..?.?", encode_group))
end

return base64
