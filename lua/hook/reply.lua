-- What one hook call will say, as it is put together.

---@class Reply: HookAnswer
---@field deadline number by `clock.monotonic`; what is added later is never printed
---@field private when_printed (async fun())[]
local Reply = {}
Reply.__index = Reply

---@param deadline number
---@return Reply
function Reply.new(deadline)
  return setmetatable({ deadline = deadline, when_printed = {} }, Reply)
end

---@param part "context"|"refusal"|"continuation"|"warning"
---@param said string follows what that part already has
---@param on_printed? async fun() called once the host has it
function Reply:add(part, said, on_printed)
  if said ~= "" then
    self[part] = self[part] and self[part] .. "\n\n" .. said or said
  end
  table.insert(self.when_printed, on_printed)
end

---@return async fun() on_printed for all that has been added so far
function Reply:seal()
  local actions = self.when_printed
  self.when_printed = {}
  ---@async
  return function()
    for _, action in ipairs(actions) do
      action()
    end
  end
end

return Reply
