-- The tokens that a model's reply says it has used.
local table_or_empty = require("hosts.message").table_or_empty

local usage = {}

local MOST_TOKENS = 100000000

---In Anthropic's Messages API these do not overlap.
usage.MESSAGES_INPUTS = { "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens" }
usage.MESSAGES_COUNTS = { "output_tokens", table.unpack(usage.MESSAGES_INPUTS) }

---@param stated any
---@param names string[] the counts to add up
---@return integer? tokens nil if the server did not count; some then say 0
function usage.total(stated, names)
  local total = 0
  for _, name in ipairs(names) do
    local count = table_or_empty(stated)[name]
    if math.type(count) == "integer" and count > 0 and count < MOST_TOKENS then
      total = total + count
    end
  end
  return total > 0 and total or nil
end

return usage
