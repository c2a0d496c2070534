-- One reading in progress: what has been found, the work that may still be spent on it, and the
-- disk as the commands so far would leave it.
local filepath = require("base.filepath")
local fs = require("base.fs")
local tables = require("base.tables")
local uv = require("luv")

local MAX_STEPS = 20000
local MAX_DEPTH = 40
local MAX_LISTED = 5000
local GIVEN_UP = {}

---A "copy" is a folder that was copied or moved there, so the disk does not tell what it holds.
---@alias PathOutcome "file"|"directory"|"copy"|"gone"

---@class Scene
---@field options ReadingOptions
---@field reading Reading
---@field unsettled? boolean a file may or may not have been made or removed by now
---@field swapped? boolean git may have put other versions of files in place by now
---@field private outcomes table<string, table<string, PathOutcome>> by folder and name
---@field private emptied table<string, "copy"|"gone"> folders whose content on disk no longer counts
---@field private provisional table<string, true> paths whose outcome comes of a command that may not run
---@field private links table<string, true> those that the line makes
---@field private steps integer
---@field private depth integer
---@field private listed integer
local Scene = {}
Scene.__index = Scene

---@param options ReadingOptions
---@return Scene
function Scene.new(options)
  return setmetatable({
    options = options,
    reading = { effects = {}, programs = {}, unknown = false },
    outcomes = {},
    emptied = {},
    provisional = {},
    links = {},
    steps = 0,
    depth = 0,
    listed = 0,
  }, Scene)
end

---Ends the nearest `attempt`. What has been found stays.
function Scene:give_up()
  self.reading.unknown = true
  error(GIVEN_UP)
end

---@param work function
---@param ... any its arguments
---@return boolean finished
function Scene:attempt(work, ...)
  local depth = self.depth
  local finished, problem = pcall(work, ...)
  if not finished and problem ~= GIVEN_UP then
    error(problem, 0)
  end
  self.depth = depth
  return finished
end

---Like `attempt`, but most steps are given back, so that the start of too long a text is still followed.
---@param work function
function Scene:parse(work)
  local steps = self.steps
  self:attempt(work)
  self.steps = steps + (self.steps - steps) // 4
end

---@param steps? integer one by default: about the work of a word
function Scene:spend(steps)
  self.steps = self.steps + (steps or 1)
  if self.steps > MAX_STEPS then
    self:give_up()
  end
end

---Whether to leave out the details of a long loop or search, so that what comes after it is read.
---@return boolean
function Scene:is_running_short()
  return self.steps > MAX_STEPS * 3 // 4
end

---The line lets time pass, in which files may come and go.
function Scene:wait()
  self.reading.waits, self.unsettled = true, true
end

function Scene:descend()
  self.depth = self.depth + 1
  if self.depth > MAX_DEPTH then
    self:give_up()
  end
end

function Scene:ascend()
  self.depth = self.depth - 1
end

---@private
---@generic T
---@param map table<string, T>
---@param path string
---@return T? value that of the path, or of the nearest folder above it that has one
function Scene:nearest(map, path)
  if not next(map) then
    return nil
  end
  while not (map[path] or filepath.is_top(path)) do
    self:spend(#path // 128)
    path = filepath.parent(path)
  end
  return map[path]
end

---@param folder string
---@return "copy"|"gone"|nil
function Scene:fate_of_content(folder)
  return self:nearest(self.emptied, folder)
end

---Where a new link leads is not worked out, so no later path through it is known.
---@param path string
function Scene:make_link(path)
  self.links[path] = true
end

---@param path string
---@return boolean
function Scene:crosses_new_link(path)
  return self:nearest(self.links, path) == true
end

---Whether the line has removed a link that the disk still shows there.
---@param path string
---@return boolean
function Scene:has_lost_link(path)
  local names = next(self.outcomes) and self.outcomes[filepath.parent(path)]
  return names and names[filepath.name(path)] and uv.fs_readlink(path) ~= nil or false
end

---@param path string
---@return string? kind as `fs.kind` gives it
function Scene:kind(path)
  if not next(self.outcomes) then
    return fs.kind(path)
  end
  local folder = filepath.parent(path)
  local outcome = self.outcomes[folder] and self.outcomes[folder][filepath.name(path)]
  if outcome == "copy" then
    return "directory"
  elseif outcome == "gone" or (not outcome and self:fate_of_content(folder)) then
    return nil
  end
  return outcome or fs.kind(path)
end

---Whether something may have changed the disk in ways that `kind` does not show.
---@return boolean
function Scene:is_in_doubt()
  return self.unsettled or self.reading.unknown or self.reading.programs[1] ~= nil
end

---Whether it is certain that nothing is there, not even a broken link.
---@param path string
---@return boolean
function Scene:is_missing(path)
  return not (self:is_in_doubt() or self:kind(path) or uv.fs_readlink(path))
end

---@param path string
---@return boolean
function Scene:is_provisional(path)
  return self.provisional[path] == true
end

---@private
---@param folder string
function Scene:forget_inside(folder)
  for name in pairs(self.outcomes[folder] or {}) do
    self:forget_inside(filepath.join(folder, name))
  end
  self.outcomes[folder], self.emptied[folder] = nil, nil
end

---Notes what a command leaves at a path.
---@param path string
---@param outcome PathOutcome
---@param provisional? boolean the command may not run
function Scene:leave(path, outcome, provisional)
  self.provisional[path] = provisional or nil
  self.unsettled = self.unsettled or provisional
  if filepath.is_top(path) then
    self.unsettled = true
    return
  end
  if outcome == "copy" or (outcome == "gone" and self:kind(path) == "directory") then
    self:forget_inside(path)
    self.emptied[path] = outcome --[[@as "copy"|"gone"]]
    self.unsettled = self.unsettled or outcome == "copy"
  end
  local folder = filepath.parent(path)
  self.outcomes[folder] = self.outcomes[folder] or {}
  self.outcomes[folder][filepath.name(path)] = outcome
end

---@param folder string
---@return string[]? names sorted; nil if they are unknown, or this reading has listed too many
function Scene:list(folder)
  local fate = self:fate_of_content(folder)
  self.listed = self.listed + 1
  if fate == "copy" or self.listed > MAX_LISTED then
    return nil
  end
  local present = {}
  local listing = not fate and uv.fs_opendir(folder, nil, 256) ---@diagnostic disable-line: param-type-mismatch
  if listing then
    repeat
      local entries = uv.fs_readdir(listing) or {}
      for _, entry in ipairs(entries) do
        present[entry.name] = true
      end
      self.listed = self.listed + #entries
    until #entries == 0 or self.listed > MAX_LISTED
    uv.fs_closedir(listing)
  end
  for name, outcome in pairs(self.outcomes[folder] or {}) do
    present[name] = outcome ~= "gone" or nil
    self.listed = self.listed + 1
  end
  return self.listed <= MAX_LISTED and tables.sorted_keys(present) or nil
end

return Scene
