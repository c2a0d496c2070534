-- The watcher's changes that one session has not been told of, merged by path.
local filepath = require("base.filepath")
local own_files = require("workspace.own_files")
local sort = require("core.sort")
local tables = require("base.tables")
local text = require("base.text")
local true_name = require("base.true_name")

---Many paths may share one, so it is replaced and never changed. By that a receipt can also tell
---whether it still covers a path's latest.
---@class Event
---@field existed boolean as far as the session knows
---@field exists boolean
---@field shell boolean all of it happened while the session's own shell command ran
---@field stray? boolean and that command's text does not account for it
---@field in_skills? boolean the path is in the folder of skills
---@field at number monotonic
---@field revision integer

---@class Pending
---@field events table<string, Event> by path from the root
---@field revision integer how far the watcher has been read
---@field joining boolean that revision is not settled yet
---@field in_shell boolean
---@field noticed_at number no event is later
---@field private order? string[] what `names` gives, until a name is added
---@field private suspects Suspects
---@field private collected WatchChanges[] since stock was last taken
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

---One search through all of them is far quicker than a look at each.
---@param paths string[]
---@param prefix string?
---@return boolean
local function any_may_be_under(paths, prefix)
  return prefix ~= nil and table.concat(paths, "\0"):find(prefix, 1, true) ~= nil
end

---@param project Project
---@param root string
---@param suspects Suspects
---@return Pending
function Pending.new(project, root, suspects)
  return setmetatable({
    events = {},
    revision = 0,
    joining = false,
    in_shell = false,
    noticed_at = 0,
    suspects = suspects,
    collected = {},
    root = root,
    memory_dir = project.memory_dir,
    memory = prefix_of(true_name.of(project.memory_dir), root),
    skills = prefix_of(true_name.of(project.skills_dir), root),
  }, Pending)
end

---Most steps change only the session's own log and files that it has read, which are news wherever
---they are. Those need no look at where other folders lead.
---@private
---@param changes WatchChanges[]
function Pending:drop_own(changes)
  local without_own
  for _, alike in ipairs(changes) do
    if any_may_be_under(alike.paths, self.memory) then
      alike.paths = tables.filter(alike.paths, function(path)
        return not is_under(path, self.memory)
      end)
    end
    if not self.suspects:are_all_read(alike.paths) then
      without_own = without_own or own_files.under(self.memory_dir, self.root)
      alike.paths = without_own(alike.paths)
    end
  end
end

---@private
---@param alike WatchChanges
function Pending:merge(alike)
  local events, has_skills = self.events, any_may_be_under(alike.paths, self.skills)
  local shared = {
    existed = alike.action ~= "created",
    exists = alike.action ~= "deleted",
    shell = self.in_shell,
    at = alike.at,
    revision = alike.revision,
  }
  for _, path in ipairs(alike.paths) do
    local event, earlier = shared, events[path]
    if earlier and (earlier.existed ~= shared.existed or shared.shell) then
      event = tables.merge(shared, { existed = earlier.existed })
      event.shell = shared.shell and earlier.shell
      event.stray = event.shell and earlier.stray or nil
    end
    if has_skills and is_under(path, self.skills) then
      event = tables.merge(event, { in_skills = true })
    end
    events[path] = event
  end
  self.noticed_at, self.order = math.max(self.noticed_at, alike.at), nil
end

---@param watcher Watcher?
---@return boolean advanced
function Pending:collect(watcher)
  if not watcher or self.joining or watcher:revision() == self.revision then
    return false
  end
  local revision, changes = watcher:revision(), watcher:since(self.revision)
  self.suspects:note(changes, self.revision, revision)
  self:drop_own(changes)
  for _, alike in ipairs(changes) do
    if alike.paths[1] then
      self:merge(alike)
      table.insert(self.collected, alike)
    end
  end
  self.revision = revision
  return true
end

---@return WatchChanges[] changes a path's earlier ones first
function Pending:take_collected()
  local collected = self.collected
  self.collected = {}
  return collected
end

---@return string[] names in order: those with an event, and some that no longer have one
function Pending:names()
  self.order = self.order or sort.keys(self.events)
  return self.order
end

---Takes over what another session on the same tree has not been told.
---@param parent Pending
function Pending:inherit(parent)
  self.events, self.order, self.joining = {}, nil, false
  self.revision, self.noticed_at = parent.revision, parent.noticed_at
  for name, event in pairs(parent.events) do
    self.events[name] = tables.merge(event, { shell = false, stray = false })
  end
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

---@param event Event one that is news
---@return ChangeAction
function Pending.action_of(event)
  if not event.existed then
    return "created"
  end
  return event.exists and "modified" or "deleted"
end

---A new skill is Watchkeep's own doing, and so is the temporary file that it is written through.
---@param path string
---@param event Event
---@return boolean
function Pending.is_news(path, event)
  if event.in_skills then
    return event.existed and not text.ends_with(path, ".tmp")
  end
  return event.existed or event.exists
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

---@param unread Unread the session now knows of all of them
function Pending:settle_all(unread)
  for _, part in ipairs(unread:parts()) do
    local names, told, events = part.names, part.events, self.events
    for index = 1, #names do
      local name = names[index]
      if events[name] == told[index] then
        events[name] = nil
      else
        self:settle(name, told[index])
      end
    end
  end
end

---Lua keeps an emptied table at its largest size, and every check would walk it.
function Pending:compact()
  if not next(self.events) then
    self.events, self.order = {}, {}
  end
end

return Pending
