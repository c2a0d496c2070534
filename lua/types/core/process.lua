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

---Starts a program that outlives us, with no input, in a folder of the system.
---@param program string
---@param arguments string[] the first is its name
---@param variables string[] all that it gets, as NAME=value
---@param log integer the descriptor of a file, for both of its outputs
---@return integer? pid, string? message, string? code
function process.start_detached(program, arguments, variables, log) end

---@param pid integer
---@return integer? birth tells it from other holders of the pid; nil unless it is running
function process.birth(pid) end

---@return string? realm within which a pid and a birth mean something; see core/os/pid.h
function process.realm() end

return process
