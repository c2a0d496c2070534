---@meta core.stat

---File versions and guarded reads. A version is `dev:ino:size:mtimeNs:ctimeNs` in decimal, the token
---that DSH gives a local file. Symbolic links are followed.
local stat = {}

---@alias FileVersion string|false False when there is no such file.

---@param path string
---@return FileVersion? version Nil when the file could not be examined.
---@return string? message
---@return string? code
function stat.version(path) end

---The versions of many files in one call, on the calling thread: about 2 µs a file on a local disk.
---@param paths string[]
---@return FileVersion[] versions In the order of `paths`; false too where `errors` has an entry.
---@return table<integer, string> errors Why a file could not be examined, by its index.
function stat.versions(paths) end

---As `versions`, but on the thread pool, so that a slow file system cannot stall the loop.
---@param paths string[]
---@param concurrency integer At most this many files are examined at a time.
---@param callback fun(versions: FileVersion[], errors: table<integer, string>) Run from the loop.
function stat.versions_async(paths, concurrency, callback) end

---Reads a regular file whole. Anything else, such as a FIFO or a device, is never opened.
---The version is taken first, so a write during the read shows as a newer version next time.
---@param path string
---@param limit integer The largest size to read, in bytes.
---@return string? content
---@return string version_or_message
---@return string? code `EFBIG` past the limit, `EINVAL` if not a regular file, or the system's.
function stat.read(path, limit) end

return stat
