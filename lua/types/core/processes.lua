---@meta core.processes

---The other processes on this machine. Each function reads only what it names.
local processes = {}

---@return { pid: integer, command: string[] }[]?, string? remedy
function processes.list() end

---@param pid integer
---@return string[] words none once it has ended
function processes.command(pid) end

---@param pid integer
---@return string[] entries each `NAME=value`, as at its start; none if they cannot be read
function processes.environment(pid) end

---@param pid integer
---@return integer? uid the effective one; on Windows 0 for our own user, and 1 for any other
function processes.user(pid) end

---@param pid integer
---@return string? working_directory
function processes.folder(pid) end

---Our path to a file that it names. A process in a container has files of its own.
---@param pid integer
---@param absolute string
---@return string
function processes.reach(pid, absolute) end

return processes
