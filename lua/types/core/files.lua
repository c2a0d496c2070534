---@meta core.files

---@class WriteOptions
---@field public private? boolean owner-only; else a new file follows the umask and an old one keeps its mode
---@field unsynced? boolean for what may be lost with the power, such as a diagnostic
---@field shared? boolean others append to it too, with no lock

---@class core.files
local files = {}

---Atomic, through a temporary file beside `path`.
---@param path string
---@param data string
---@param options? WriteOptions
---@return true?, string? message, string? code
function files.replace(path, data, options) end

---Creates the file if need be. A failed append is taken back, unless the file is `shared`.
---@param path string
---@param data string
---@param options? WriteOptions
---@return true?, string? message, string? code
function files.append(path, data, options) end

---Makes a creation, rename or removal of `path` durable.
---@param path string
---@return true?, string? message, string? code
function files.sync_parent(path) end

---This and the next two are as luv's, but on Windows wait up to 3 s for a program that holds the file.
---@param from string
---@param to string
---@return true?, string? message, string? code
function files.rename(from, to) end

---@param path string
---@return true?, string? message, string? code
function files.unlink(path) end

---@param path string
---@return true?, string? message, string? code
function files.rmdir(path) end

---@param path string
---@param private? boolean owner-only
---@return true?, string? message, string? code
function files.mkdir(path, private) end

---Makes a file or a folder owner-only.
---@param path string
---@return true?, string? message, string? code
function files.restrict(path) end

---Whether its mode, or on Windows its access list, admits other users.
---@param path string
---@return boolean
function files.is_exposed(path) end

---Does nothing except on Windows, and there only what the volume allows.
---@param from string
---@param to string
function files.copy_access_list(from, to) end

---A file that this creates is owner-only. On Windows it waits for a program that holds the file.
---@param path string
---@param flags "r"|"r+"|"a+"|"wx" as Node spells them
---@return integer? fd, string? message, string? code
function files.open(path, flags) end

---Whether this user has those rights. Unlike luv's, it heeds the access lists of Windows.
---@param path string
---@param rights string of the letters R, W and X
---@return true?, string? message, string? code
function files.access(path, rights) end

---It does not block on a FIFO. On Windows it waits a moment for a file that is being replaced.
---@param path string
---@return integer? fd, string? message, string? code
function files.open_to_read(path) end

return files
