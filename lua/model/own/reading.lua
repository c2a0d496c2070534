-- What the APIs have in common in their answers. A server may send anything, so nothing is assumed.
local table_or_empty = require("hosts.message").table_or_empty

local reading = {}

local MOST_TOKENS = 100000000

---@param content any a string, or a list of parts
---@return string
function reading.text_of(content)
  if type(content) == "string" then
    return content
  end
  local texts = {}
  for _, part in ipairs(table_or_empty(content)) do
    if type(part) == "table" and part.type == "text" and type(part.text) == "string" then
      table.insert(texts, part.text)
    end
  end
  return table.concat(texts)
end

---@param usage any
---@param ... string the counts to add up
---@return integer? tokens nil if the server did not count; some then say 0
function reading.tokens_in(usage, ...)
  local total = 0
  for _, name in ipairs({ ... }) do
    local count = table_or_empty(usage)[name]
    if math.type(count) == "integer" and count > 0 and count < MOST_TOKENS then
      total = total + count
    end
  end
  return total > 0 and total or nil
end

return reading
