-- What one hook call will say, as it is put together.

---@class Reply: HookAnswer
---@field deadline number by `clock.monotonic`; what is added later is never printed
---@field private when_printed (async fun())[]
---@field private when_over fun()[]
local Reply = {}
Reply.__index = Reply

---@param deadline number
---@return Reply
function Reply.new(deadline)
  return setmetatable({ deadline = deadline, when_printed = {}, when_over = {} }, Reply)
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

---@param action fun() called once the hook has ended, whether it has printed or not
function Reply:afterwards(action)
  table.insert(self.when_over, action)
end

---@param actions (async fun())[]
---@return async fun()
local function in_order(actions)
  ---@async
  return function()
    for _, action in ipairs(actions) do
      action()
    end
  end
end

---@return async fun() on_printed for all that has been added so far
---@return async fun() on_over
function Reply:seal()
  local actions = self.when_printed
  self.when_printed = {}
  return in_order(actions), in_order(self.when_over)
end

return Reply
