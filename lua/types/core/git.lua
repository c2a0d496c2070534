---@meta core.git

---Git repositories, with refs in files or reftables and ids of either kind. Ignore rules are the
---watcher's business: see `Watcher:ignores`.
local git = {}

---@class GitHead
---@field branch? string The short name; absent when HEAD is detached.
---@field commit? string The full id; absent before the first commit.
---@field operation? "merge"|"rebase"|"cherry-pick"|"revert"|"bisect"|"am" One that is under way.

---@class GitDiff
---@field text string Unified hunks from the first `@@` on, with no file header; empty if binary.
---@field added integer
---@field removed integer
---@field binary boolean

---@class GitRepository
local Repository = {}

---Opens the repository that holds `directory`; a linked worktree or a submodule is its own.
---@param directory string
---@return GitRepository? repository Freed by the collector or by `close`.
---@return string? message Why it cannot be opened, fit for `doctor`.
---@return string? code `ENOENT` when there is no repository; `ENOTSUP` when it is another user's.
function git.open(directory) end

---Compares two texts. Needs no repository.
---@param old string
---@param new string
---@param context? integer Unchanged lines around each hunk; 3 by default.
---@return GitDiff? diff
---@return string? message
function git.diff(old, new, context) end

---Git's wildcards. Only a `**` between slashes, or at an end, matches a slash.
---@param pattern string
---@param text string
---@param fold_case? boolean
---@return boolean
function git.matches(pattern, text, fold_case) end

---@param name string
---@return string? path In the user's XDG folder for git.
function git.user_file(name) end

---Has the working tree that `directory` lies in read with these in place of the process's variables.
---@param directory string
---@param variables string[] as NAME=value
function git.use_variables(directory, variables) end

---@return string directory The top of the working tree, links resolved, with no trailing slash.
function Repository:workdir() end

---Where HEAD is now. Cheap enough for every check.
---@return GitHead? head
---@return string? message
function Repository:head() end

---A file as committed at HEAD, byte for byte: no line-ending conversion or other filter is applied.
---With SHA-256 ids, this and `file_versions` start `git cat-file`, which lives until `close`.
---@param path string Relative to `workdir`.
---@return string? content
---@return string? message
---@return string? code `ENOENT` when HEAD has no such file, or there is no commit yet.
function Repository:file_at_head(path) end

---A file's distinct contents at the commits in HEAD's reflog, newest first. A commit that lacks it,
---or has since been collected, is passed over.
---@param path string Relative to `workdir`.
---@param limit integer How many reflog entries to look at.
---@return string[]? contents Empty when there is no reflog.
---@return string? message
function Repository:file_versions(path, limit) end

---@return string own Holds HEAD and the index.
---@return string common Holds what all worktrees share.
function Repository:folders() end

---Each is valid UTF-8 of at most 1,000 bytes, on one line. They are still someone else's text.
---@class GitCommit
---@field author string The name alone.
---@field subject string

---Fit for the loop: it starts no `git`, and so gives nil with SHA-256 ids, as for a commit of more
---than a megabyte.
---@param id string
---@return GitCommit?
function Repository:commit(id) end

---With SHA-256 ids, this and `tree` start `git cat-file`.
---@param id string Or an unambiguous start of one.
---@return string? content
---@return string type "blob", "tree", "commit" or "tag"; on failure, a message.
---@return string id The whole of it; on failure, a code.
function Repository:object(id) end

---@param id string
---@return table<string, string>? entries By name: the mode in decimal, a space and the id.
function Repository:tree(id) end

---Reads one ref, without following it.
---@param name string In full.
---@return string? id
---@return string? target Of a symbolic ref.
function Repository:ref(name) end

---@return table<string, string> values In force, by key. A key is in lower case but for its subsection.
function Repository:config() end

function Repository:close() end

return git
