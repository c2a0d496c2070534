-- When a session's commands ran. Of a change that no watcher saw, only its time says whose it is.
local clock = require("base.clock")
local snapshot = require("workspace.snapshot")

---@class Run
---@field from number epoch milliseconds
---@field to number likewise; infinite while it runs

---@class Runs
---@field private list Run[] oldest first
local Runs = {}
Runs.__index = Runs

local MAX_RUNS = 2000

---@return Runs
function Runs.new()
  return setmetatable({ list = {} }, Runs)
end

---@return Run
function Runs:begin()
  local list = self.list
  if #list == MAX_RUNS then -- the oldest two become one
    local oldest = table.remove(list, 1)
    list[1].from = oldest.from
  end
  -- A file's stamp may lag behind the clock.
  table.insert(list, { from = clock.now() - snapshot.CLOCK_TICK_MS, to = math.huge })
  return list[#list]
end

---@param time number epoch milliseconds
---@return boolean
function Runs:cover(time)
  for _, run in ipairs(self.list) do
    if run.from <= time and time <= run.to then
      return true
    end
  end
  return false
end

return Runs
