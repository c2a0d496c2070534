---@meta core.tracking

---@class GitTracking
---@field tracked boolean the index lists it or, for a folder, something in it
---@field ignored boolean the ignore rules exclude it, and it is not tracked
---@field workdir string the top of the working tree that was asked

---@class core.tracking
local tracking = {}

---Use `place.repository.tracking`, which takes any absolute path.
---@param directory string existing, absolute and free of links; its repository is the one asked
---@param relative string below `directory`; it need not exist
---@param is_directory boolean
---@return GitTracking?, string? message, string? code
function tracking.status(directory, relative, is_directory) end

---What the .gitignore files in `directory` and below say, with no repository.
---@param directory string
---@param relative string
---@param is_directory boolean
---@return boolean
function tracking.excludes(directory, relative, is_directory) end

---Which paths the ignore rules exclude, whether or not they are tracked.
---@param workdir string the top of a working tree
---@param paths string[] relative to it, a folder's with a slash at its end; sorted ones cost least
---@param more_rules? string lines that outrank the repository's own
---@param only_those? boolean the repository's own do not count
---@return table<string, boolean>
function tracking.excluded(workdir, paths, more_rules, only_those) end

return tracking
