-- Has the record's files synced and rotated off the loop, soon after they were added to.
local async = require("base.async")
local job = require("base.job")

local upkeep = {}

local SYNC_AFTER_MS = 1000 -- writes come in runs; meanwhile only a loss of power can lose them

---@type table<string, RecordStream> by its current file
local due = {}
local in_turn = async.queue()
local cancel_timer ---@type fun()?

---@async
local function tend_due()
  local streams = due
  due = {}
  for _, stream in pairs(streams) do
    job.run("workspace.record.files", "tend", stream)
  end
end

---Returns once all that was added is durable.
---@async
function upkeep.flush()
  if cancel_timer then
    cancel_timer()
    cancel_timer = nil
  end
  in_turn(tend_due)
end

---@param stream RecordStream
---@param is_urgent boolean
function upkeep.schedule(stream, is_urgent)
  due[stream.current] = stream
  if is_urgent then
    async.spawn(upkeep.flush)
  elseif not cancel_timer then
    cancel_timer = async.after(SYNC_AFTER_MS, function()
      async.spawn(upkeep.flush)
    end)
  end
end

return upkeep
