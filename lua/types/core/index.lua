---@meta core.index

---What git's index says. For a question about one file, a damaged one is read as far as it goes.
---@class core.index
local index = {}

---Whether it holds a conflict.
---@param workdir string the top of a working tree
---@param path string relative to it
---@return boolean
function index.is_unmerged(workdir, path) end

---Whether it has the file as a symbolic link.
---@param workdir string
---@param path string
---@return boolean
function index.is_link(workdir, path) end

---@class GitIndexEntry
---@field path string as git spells it
---@field id string
---@field mode integer
---@field intended? true by `git add --intent-to-add`
---@field skipped? true it has the skip-worktree bit
---@field sides? table<integer, string> the ids in a conflict: 1 is the base, 2 ours and 3 theirs

---A whole index, in memory. Names are relative to the working tree, and matched as git would.
---@class GitIndex
local Index = {}

---@param workdir string
---@return GitIndex? index nil if it is damaged
function index.load(workdir) end

---@param name string that of a sparse folder ends in a slash
---@return GitIndexEntry?
function Index:find(name) end

---Whether any name starts so.
---@param prefix string
---@return boolean
function Index:holds(prefix) end

---@return string[] names one for each side of a conflict
function Index:paths() end

---@return string[] names likewise, of conflicts and of files that are only intended
function Index:unfinished() end

---What stat tells of a working file.
---@param path string absolute
---@param name string
---@return integer? mode as git would store it; nil unless there is a file or a link
---@return boolean? vouched the entry's stat data prove that the content is the entry's
function Index:look(path, name) end

---The id that a working file or link would have as a blob.
---@param path string absolute
---@return string? id nil if it cannot be read
---@return string? with_lf its id with LF for each CRLF, if it has any
---@return boolean? binary git would not take it for text
function Index:hash(path) end

function Index:close() end

return index
