---@meta core.process

---@class core.process
local process = {}

---Ends this process, even if it is stuck or stopped, once its parent has been gone for a while.
---@param grace_seconds integer
function process.end_with_parent(grace_seconds) end

---Makes a write to a closed pipe fail instead of ending the process.
function process.ignore_broken_pipes() end

---The least of the limits that a control group or `ulimit` sets.
---@return integer bytes `math.maxinteger` if there is none
function process.memory_limit() end

---Gives free pages back to the system. It does not collect garbage.
function process.release_memory() end

return process
