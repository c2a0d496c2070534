-- The watcher's changes that one session has not been told of, merged by path.
local filepath = require("base.filepath")
local own_files = require("workspace.own_files")
local tables = require("base.tables")
local text = require("base.text")
local true_name = require("base.true_name")

---A later event replaces the whole entry, so a receipt can tell whether it still covers one.
---@class Event
---@field existed boolean as far as the session knows
---@field exists boolean
---@field shell boolean all of it happened while the session's own shell command ran
---@field stray? boolean and that command's text does not account for it
---@field at number monotonic
---@field revision integer

---@class Pending
---@field events table<string, Event> by path from the root
---@field revision integer how far the watcher has been read
---@field joining boolean that revision is not settled yet
---@field in_shell boolean
---@field private batches WatchChange[][] what has been collected since stock was last taken
---@field private root string
---@field private memory_dir string
---@field private memory? string the memory folder from the root, with a slash, if it is under it
---@field private skills? string likewise
local Pending = {}
Pending.__index = Pending

---@param folder string
---@param root string
---@return string?
local function prefix_of(folder, root)
  local relative = filepath.within(folder, root)
  return filepath.within(root, folder) and "" or relative and relative .. "/"
end

---@param path string
---@param prefix string?
---@return boolean
local function is_under(path, prefix)
  return prefix ~= nil and path:find(prefix, 1, true) == 1
end

---@param project Project
---@param root string
---@return Pending
function Pending.new(project, root)
  return setmetatable({
    events = {},
    revision = 0,
    joining = false,
    in_shell = false,
    batches = {},
    root = root,
    memory_dir = project.memory_dir,
    memory = prefix_of(true_name.of(project.memory_dir), root),
    skills = prefix_of(true_name.of(project.skills_dir), root),
  }, Pending)
end

---Most steps change only the session's own log, and need no look at where other folders lead.
---@private
---@param changes WatchChange[]
---@return WatchChange[]
function Pending:without_own(changes)
  local others, is_own = {}, nil
  for _, change in ipairs(changes) do
    if not is_under(change.path, self.memory) then
      is_own = is_own or own_files.under(self.memory_dir, self.root)
      if not is_own(change.path) then
        others[#others + 1] = change
      end
    end
  end
  return others
end

---@param watcher Watcher?
---@return boolean advanced
function Pending:collect(watcher)
  if not watcher or self.joining or watcher:revision() == self.revision then
    return false
  end
  local events, revision = self.events, watcher:revision()
  local batch = self:without_own(watcher:since(self.revision))
  table.insert(self.batches, batch)
  for _, change in ipairs(batch) do
    local path, existed, shell = change.path, change.action ~= "created", self.in_shell
    local earlier = events[path]
    if earlier then
      existed, shell = earlier.existed, shell and earlier.shell
    end
    events[path] = {
      existed = existed,
      exists = change.action ~= "deleted",
      shell = shell,
      stray = shell and earlier and earlier.stray or nil,
      at = change.at,
      revision = change.revision,
    }
  end
  self.revision = revision
  return true
end

---@return WatchChange[][] batches oldest first
function Pending:take_batches()
  local batches = self.batches
  self.batches = {}
  return batches
end

---@param path string
function Pending:mark_stray(path)
  local event = self.events[path]
  if event and event.shell then
    self.events[path] = tables.merge(event, { stray = true })
  end
end

---The latest change to a path was the session's own. What others did before is still to be told,
---unless nothing is left of it.
---@param path string
---@param replaced boolean
function Pending:withdraw(path, replaced)
  local event = self.events[path]
  if event and (replaced or event.shell and not event.stray) then
    self.events[path] = nil
  end
end

---A new skill is Watchkeep's own doing, and so is the temporary file that it is written through.
---@param path string
---@param event Event
---@return ChangeAction? action nil if there is nothing to tell
function Pending:action(path, event)
  if is_under(path, self.skills) and (not event.existed or text.ends_with(path, ".tmp")) then
    return nil
  elseif event.existed then
    return event.exists and "modified" or "deleted"
  end
  return event.exists and "created" or nil
end

---The session now knows of `event`. A newer one survives, measured from there.
---@param path string
---@param event Event
function Pending:settle(path, event)
  local current = self.events[path]
  if current == event then
    self.events[path] = nil
  elseif current then
    self.events[path] = tables.merge(current, { existed = event.exists })
  end
end

---Lua keeps an emptied table at its largest size, and every check would walk it.
function Pending:compact()
  if not next(self.events) then
    self.events = {}
  end
end

return Pending
