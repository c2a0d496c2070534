-- One workspace root: the watcher and the repository that its sessions share.
local async = require("base.async")
local clock = require("base.clock")
local filepath = require("base.filepath")
local fs = require("base.fs")
local git = require("core.git")
local json = require("base.json")
local tables = require("base.tables")
local watch = require("core.watch")

---@class Coverage: WatchStatus
---@field state "crawling"|"ready"|"too_large"|"failed"

---@class Tree
---@field root string with links resolved
---@field prefix string the root with a slash at its end
---@field watcher? Watcher absent if it could not be started
---@field on_change? fun()
---@field first_missed? string the first read file that changed with no event
---@field logged table<string, true> the reasons for scanning that have been logged
---@field private failure? string why there is no watcher
---@field private members table<Pending, integer> the connection of each
---@field private settings? Settings
---@field private options_key? string
---@field private successor? { watcher: Watcher, installed: Future } crawling with new options
---@field private barriers table<Future, Watcher>
---@field private repository? GitRepository
---@field private has_git_folder? boolean when the repository was last looked for
local Tree = {}
Tree.__index = Tree

local trees = {}

---@type table<string, Tree>
local by_root = {}

---@param root string
---@return Tree
function trees.at(root)
  by_root[root] = by_root[root]
    or setmetatable({
      root = root,
      prefix = filepath.prefix(root),
      logged = {},
      members = {},
      barriers = {},
    }, Tree)
  return by_root[root]
end

---@param settings Settings
---@return WatchOptions
local function options_from(settings)
  local kernel_limit = watch.kernel_limit()
  return {
    skip = settings.ignoredDirectories,
    gitignore = settings.respectGitignore,
    polling = settings.usePolling,
    poll_interval_ms = settings.usePolling and settings.pollIntervalMs or nil,
    max_watches = settings.maxWatches or kernel_limit and kernel_limit // 2,
    max_files = settings.maxWatchedFiles,
  }
end

---@private
---@return Watcher?
function Tree:open_watcher()
  local options = options_from(self.settings)
  options.on_change = function()
    if self.on_change then
      self.on_change()
    end
  end
  local watcher, message = watch.open(self.root, options)
  self.failure = message
  return watcher
end

---A closed watcher drops its callbacks, so whoever waits for it is released here.
---@private
---@param watcher Watcher?
function Tree:close_watcher(watcher)
  if watcher then
    watcher:close()
    for barrier, owner in pairs(tables.merge(self.barriers)) do
      if owner == watcher then
        self.barriers[barrier] = nil
        barrier:settle(true)
      end
    end
  end
end

---Takes in every write that completed before the call.
---@async
---@private
---@param watcher Watcher?
---@param deadline? number monotonic; without one it waits as long as the scan takes
---@return boolean passed
function Tree:barrier(watcher, deadline)
  local passed = async.future()
  local function pass()
    self.barriers[passed] = nil
    passed:settle(true)
  end
  if watcher and not watcher:sync(pass) then
    self.barriers[passed] = watcher
    passed:wait(deadline and deadline - clock.monotonic())
  end
  return self.barriers[passed] == nil
end

---@private
---@param watcher Watcher?
function Tree:install(watcher)
  local previous = self.watcher
  for member in pairs(self.members) do
    member:collect(previous)
    member.revision = 0
  end
  self.watcher = watcher
  self:close_watcher(previous)
end

---The old watcher serves until the new one has crawled, so nothing falls between them.
---@async
---@private
function Tree:replace_watcher()
  local outdated, watcher = self.successor, self:open_watcher()
  local successor = watcher and { watcher = watcher, installed = async.future() }
  self.successor = successor
  self:close_watcher(outdated and outdated.watcher)
  if successor then
    self:barrier(watcher)
    self:barrier(self.watcher)
    if self.successor == successor then
      self.successor = nil
      self:install(watcher)
    end
    successor.installed:settle(true)
  end
end

---Starts the watcher, or replaces it if its options have changed. It follows the client that
---connected first, or two with different settings would have it crawl again at every check.
---@param connection integer
---@param settings Settings that client's
function Tree:configure(connection, settings)
  if settings == self.settings then
    return
  end
  for _, other in pairs(self.members) do
    if other < connection then
      return
    end
  end
  local previous_key = self.options_key
  self.settings, self.options_key = settings, json.encode(options_from(settings))
  if self.options_key == previous_key then
    return
  elseif self.watcher then
    async.spawn(self.replace_watcher, self)
  else
    self:retry()
  end
end

---Tries again to start a watcher that failed.
function Tree:retry()
  if not self.watcher then
    self:install(self:open_watcher())
  end
end

---Waits until the watcher knows of every write that completed before the call, or the deadline.
---@async
---@param deadline? number monotonic
---@return boolean in_time
function Tree:sync(deadline)
  if self.successor then
    self.successor.installed:wait(deadline and deadline - clock.monotonic())
  end
  return self:barrier(self.watcher, deadline)
end

---Whether the watcher may not know of some write that completed before the last `sync`.
---@return boolean
function Tree:is_behind()
  return self.successor ~= nil or next(self.barriers) ~= nil
end

---Moves what the watcher knows into `member`, and frees the history that nobody needs any more.
---@param member Pending
function Tree:deliver(member)
  if member:collect(self.watcher) then
    local oldest = math.maxinteger
    for other in pairs(self.members) do
      oldest = math.min(oldest, other.revision)
    end
    assert(self.watcher):forget(oldest)
  end
end

---Returns once the tree is watched. Whatever happened before that is not news to `member`.
---@async
---@param member Pending
---@param connection integer
---@param settings Settings
function Tree:join(member, connection, settings)
  self:configure(connection, settings)
  local watcher = self.watcher
  self.members[member] = connection
  member.revision = watcher and watcher:revision() or 0
  member.joining = self:coverage().state == "ready"
  self:barrier(watcher)
  if member.joining and watcher and watcher == self.watcher then
    member.revision = watcher:revision()
  end
  member.joining = false
end

---The last one to leave closes the watcher.
---@param member Pending
function Tree:leave(member)
  self.members[member] = nil
  if not next(self.members) then
    local watcher, successor = self.watcher, self.successor
    by_root[self.root], self.watcher, self.successor = nil, nil, nil
    self:close_watcher(successor and successor.watcher)
    self:close_watcher(watcher)
    self:close_repository()
  end
end

---@return Coverage
function Tree:coverage()
  local status = self.watcher and self.watcher:status()
    or { state = "failed", error = self.failure }
  return status --[[@as Coverage]]
end

---@private
function Tree:close_repository()
  if self.repository then
    self.repository:close()
    self.repository, self.has_git_folder = nil, nil
  end
end

---@return GitHead? head nil outside a repository, or in one that cannot be read
function Tree:head()
  if not self.repository then
    -- Looking for a repository costs more than a check may, so it waits for a sign of `git init`.
    local has_git_folder = fs.kind(self.prefix .. ".git") ~= nil
    if has_git_folder ~= self.has_git_folder then
      self.repository, self.has_git_folder = git.open(self.root), has_git_folder
    end
  end
  local head = self.repository and self.repository:head()
  if not head then
    self:close_repository()
  end
  return head
end

---@param id string
---@return GitCommit? commit in the repository that `head` last read
function Tree:commit(id)
  return self.repository and self.repository:commit(id)
end

---@return string? folder that holds HEAD, in the repository that `head` last read
function Tree:git_folder()
  return self.repository and (self.repository:folders())
end

return trees
