---@meta core.watch

---Watches the files under one root. Sessions share a watcher and each keeps only a revision:
---
---    local now = watcher:sync(resume) or coroutine.yield()
---    local changes = watcher:since(session.revision)
---    -- once the changes have been delivered:
---    session.revision = now
---    watcher:forget(oldest revision that any session still holds)
---
---Call `since` before yielding again; then it reports exactly the span up to `now`, and whatever
---happens later gets a higher revision. Revision 0 is the tree as it was first found.
---Paths are raw bytes, relative to the root. Directories are never reported, only what is in them;
---a symbolic link counts as a file and is not followed.
local watch = {}

---@class WatchOptions
---@field skip? string[] Names that are left out wherever they appear in a path.
---@field gitignore? boolean Leave out what git ignores, unless it is tracked.
---@field polling? boolean Use no kernel watches: scan everything at each `sync`.
---@field max_watches? integer Directories past this many are scanned. Default: no limit of its own.
---@field max_files? integer Past this many entries the watcher gives up. Default: no limit.
---@field poll_interval_ms? integer Also scan unwatched directories between syncs, this often.
---@field on_change? fun() Called from the loop, never from `sync`, after changes were recorded.

---Files that changed alike within a millisecond. A table for each would be most of a burst's cost.
---@class WatchChanges
---@field paths string[]
---@field action "created"|"modified"|"deleted" Each file now, against the file at the revision given.
---@field revision integer The revision of their latest change.
---@field at number When the last of them was noticed, in the milliseconds of `uv.hrtime() / 1e6`.

---@class WatchStatus
---@field state "crawling"|"ready"|"too_large" A watcher that is too large reports no changes.
---@field backend "inotify"|"FSEvents"|"ReadDirectoryChangesW"|"libuv"|"polling"
---@field files integer
---@field directories integer
---@field watches integer Directories that a watch covers.
---@field scanned integer Directories that are scanned instead. Their changes are still exact.
---@field scan_reason? "polling"|"max_watches"|"kernel_watches"|"kernel_instances"|"shared_mount"|"no_events" Why any are.
---@field unreadable integer Directories that cannot be listed. Changes in them are missed.
---@field error? string One of those directories, and the cause.
---@field root_missing boolean The root is gone, its files count as deleted, and it may come back.
---@field git_error? string Why git's ignore rules or tracked files could not be read.
---@field recoveries integer Full rescans after a queue overflow or a replaced root.
---@field history integer Change records kept for revisions not yet forgotten.

---@class Watcher
local Watcher = {}

---Starts the crawl in the background and returns at once. The first `sync` waits for it.
---A watcher lives until it is closed. Its handles are not luv's, so `uv.walk` must not meet them.
---@param root string An existing directory.
---@param options? WatchOptions
---@return Watcher? watcher
---@return string? message
---@return string? code
function watch.open(root, options) end

---@return integer? limit How many watches the kernel allows this user, if it says.
function watch.kernel_limit() end

---The barrier: takes in every write that completed before this call.
---
---With inotify that is usually done on the spot, in microseconds, and the revision is returned. On
---other systems, and when it takes a scan in the background (the first crawl, polling, an overflow,
---a large new folder), the result is nil and `callback` gets the revision later, from the loop.
---Closing the watcher drops the callback.
---@param callback? fun(revision: integer)
---@return integer? revision
function Watcher:sync(callback) end

---The revision of what is known so far, with no barrier: for a caller that cannot wait for `sync`.
---@return integer
function Watcher:revision() end

---The files that differ from what they were at `revision`, latest change first, in time
---proportional to the changes. Created then deleted is nothing; deleted then created is modified.
---@param revision integer From `sync` or `revision`, and not older than the last `forget`.
---@return WatchChanges[]
function Watcher:since(revision) end

---Frees the history up to `revision`, deleted files included. Nobody may ask about older ones.
---@param revision integer
function Watcher:forget(revision) end

---Whether git ignores this untracked file. Always false without the `gitignore` option.
---@param path string Relative to the root; it need not exist.
---@return boolean
function Watcher:ignores(path) end

---Looks for a change that an event should tell of, and that the watcher does not know yet.
---@param path string Relative to the root.
---@return integer? version Stands for the file as it is now; nil if there is no such change.
function Watcher:unnoticed(path) end

---Whether the file has this version now, and `since(revision)` is sure to name it once it changes.
---That holds until `lapses` rises. Never where events are only hints, nor for a file that is absent,
---left out, a link, has several hard links, or lies below a folder that has no watch.
---@param path string Relative to the root.
---@param version string
---@param revision integer
---@return boolean
function Watcher:covers(path, version, revision) end

---Rises whenever some file may have ceased to be covered.
---@return integer
function Watcher:lapses() end

---Has the next `sync` scan everything.
---@param known integer How many files have changed with no event.
---@param is_repeated boolean Then every `sync` scans, once such a scan has found more than were known.
function Watcher:doubt_events(known, is_repeated) end

---@return WatchStatus
function Watcher:status() end

---Stops at once, even in mid-crawl. Closing twice is harmless; any other later use throws.
function Watcher:close() end

return watch
