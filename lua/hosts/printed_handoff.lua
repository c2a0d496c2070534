-- What `watchkeep handoff ID` prints reaches a host as if a person had typed it, so it is known by
-- its first and last lines. With words of their own before or after it, it is that person's message.
local text = require("base.text")

local printed_handoff = { START = "<session-handoff>", END = "</session-handoff>" }

---@param said string
---@return boolean
function printed_handoff.is_one(said)
  return said:find("^%s*<session%-handoff>") ~= nil
    and text.ends_with(text.trim(said), printed_handoff.END)
end

return printed_handoff
