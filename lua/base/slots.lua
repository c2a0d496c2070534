-- A bounded number of slots, which tasks take in lanes so that no lane can crowd out the others.
-- A lane gets further slots only while over half are free: the rest are for lanes that have none.
local async = require("base.async")

---@class Slots
---@field private size integer
---@field private share integer the most that one lane may have
---@field private taken integer
---@field private taken_in table<string, integer> by lane
---@field private holders table<thread, true>
---@field private waiting table<string, fun()[]> what resumes each task, by lane and oldest first
---@field private turns string[] the lanes that wait, the one served longest ago first
local Slots = {}
Slots.__index = Slots

---@param size integer
---@param share integer
---@return Slots
function Slots.new(size, share)
  return setmetatable(
    { size = size, share = share, taken = 0, taken_in = {}, holders = {}, waiting = {}, turns = {} },
    Slots
  )
end

---@private
---@param lane string
---@return boolean taken
function Slots:try_taking(lane)
  local own = self.taken_in[lane] or 0
  local limit = own == 0 and self.size or self.size // 2
  if own == self.share or self.taken >= limit then
    return false
  end
  self.taken, self.taken_in[lane] = self.taken + 1, own + 1
  return true
end

---Hands out every slot that a waiting lane may have.
---@private
function Slots:serve()
  for index, lane in ipairs(self.turns) do
    if self:try_taking(lane) then
      local queue = self.waiting[lane]
      async.after(0, table.remove(queue, 1)) -- the task that had the slot goes on first
      table.remove(self.turns, index)
      if queue[1] then
        table.insert(self.turns, lane)
      else
        self.waiting[lane] = nil
      end
      return self:serve()
    end
  end
end

---Calls `action` once it has a slot. Those of one lane get theirs in order of arrival.
---A task that has a slot needs no second, and a caller that is no task cannot wait for one.
---@param lane string
---@param action async fun(...): ...
---@return any ... its results
function Slots:run(lane, action, ...)
  local task = coroutine.running()
  if self.holders[task] or not coroutine.isyieldable() then
    return action(...)
  elseif not self:try_taking(lane) then
    if not self.waiting[lane] then
      self.waiting[lane] = {}
      table.insert(self.turns, lane)
    end
    ---@diagnostic disable-next-line: await-in-sync
    async.await(function(resume)
      table.insert(self.waiting[lane], resume)
    end)
  end
  self.holders[task] = true
  local _ <close> = async.finally(function()
    self.holders[task] = nil
    self.taken, self.taken_in[lane] = self.taken - 1, self.taken_in[lane] - 1
    if self.taken_in[lane] == 0 then
      self.taken_in[lane] = nil
    end
    self:serve()
  end)
  return action(...)
end

return Slots
