-- Asks own_work.lua and own_git.lua what a command's programs do, and holds what changed against that.
local checkout = require("place.checkout")
local edits = require("workspace.edits")
local filepath = require("base.filepath")
local fs = require("base.fs")
local job = require("base.job")
local policy = require("policy")
local snapshot = require("workspace.snapshot")
local tables = require("base.tables")
local text = require("base.text")

---How a change is the session's own. A `fix` changed words, as a linter may and a teammate may too.
---An `import` is a git move that brought in others' work.
---@alias OwnChange "format"|"fix"|"git"|"import"

---@class Work: OwnWorkAnswer, OwnGitAnswer
---@field call ProgramCall
---@field lingers boolean the line had more to do, which left others time to write

---@class OwnWork
---@field private works Work[]
local OwnWork = {}
OwnWork.__index = OwnWork

local MAX_PROGRAMS, MAX_ARGUMENTS, MAX_ARGUMENT_BYTES = 32, 1000, 4096

---@param call ProgramCall
---@return table facts for either script
local function facts_of(call)
  local arguments = {}
  for index, word in ipairs(tables.first(call.arguments, MAX_ARGUMENTS)) do
    arguments[index] = word and #word <= MAX_ARGUMENT_BYTES and word or ""
  end
  return { program = call.name, arguments = arguments }
end

---@async
---@param project Project
---@param call ProgramCall
---@return table answer
local function ask(project, call)
  local formatting = policy.decide(project, "own_work", facts_of(call))
  return formatting.formats and formatting or policy.decide(project, "own_git", facts_of(call))
end

---@async
---@param project Project
---@param intent Intent
---@return OwnWork
function OwnWork.of(project, intent)
  local works, lingers = {}, intent.waits
  for _, call in ipairs(tables.first(intent.programs, MAX_PROGRAMS)) do
    local answer = call.cwd and ask(project, call) or {}
    if answer.formats or answer.checks_out or answer.patches or answer.head then
      table.insert(works, tables.merge(answer, { call = call }))
    elseif call.name ~= "git" then
      lingers = true
    end
  end
  for _, work in ipairs(works) do
    work.lingers = lingers
  end
  return setmetatable({ works = works }, OwnWork)
end

---@param work Work
---@param spelt string as an argument
---@return string
local function place(work, spelt)
  local path = filepath.resolve(assert(work.call.cwd), filepath.with_slashes(spelt))
  return fs.real_path(filepath.normalise(path))
end

---@param work Work
---@param spelt string[]
---@param endings string[]?
---@return fun(path: string): boolean covers
---@return table<string, true> is_named
local function scope(work, spelt, endings)
  local places = tables.filter_map(spelt, function(word)
    return place(work, word)
  end)
  local is_named = tables.set(places)
  return function(path)
    local has_ending = endings == nil
    for _, ending in ipairs(endings or {}) do
      has_ending = has_ending or text.ends_with(path, ending)
    end
    for _, folder in ipairs(has_ending and places or {}) do
      if filepath.within(path, folder) then
        return true
      end
    end
    return is_named[path] == true
  end,
    is_named
end

---@param work Work
---@return string
local function repository_of(work)
  return checkout.root_of(place(work, work.repository or "."))
end

---@param work Work
---@param transitions Transition[]
local function claim_formatted(work, transitions)
  local covers, is_named = scope(work, work.formats, work.endings)
  for _, found in ipairs(transitions) do
    if found.action == "modified" and not found.claim and covers(found.path) then
      local old = found.before and found.before.content
      local new = found.state and found.state.content
      local is_sure = is_named[found.path] and not work.lingers
      if is_sure or not (old and new) or edits.have_same_words(old, new) then
        found.claim = "format"
      elseif not (work.lingers or edits.only_adds(old, new)) then
        found.claim = "fix"
      end
    end
  end
end

---Whether a file is back as the session left it, as after `git stash; npm test; git stash pop`.
---@param found Transition
---@param tracker Tracker
---@return boolean
local function is_restored(found, tracker)
  if found.file then
    return tables.set(found.file.left or {})[snapshot.digest(assert(found.state))] == true
  end
  return tracker.calls.leftovers:has_size_as_made(found.path)
end

---Git leaves what it checks out as the index has it, which an edit from elsewhere does not.
---@async
---@param work Work
---@param transitions Transition[]
---@param tracker Tracker
local function claim_moved(work, transitions, tracker)
  local covers = scope(work, work.within or { repository_of(work) })
  local covered = tables.filter(transitions, function(found)
    return not found.claim and covers(found.path)
  end)
  local is_all = work.patches and not work.lingers
  local standings = {}
  if covered[1] and not is_all then
    local paths = tables.pluck(covered, "path")
    standings = job.run("place.repository.standing", "of", paths)
  end
  for _, found in ipairs(covered) do
    local standing = standings[found.path]
    local is_checked_out = standing and (standing.unmerged or not standing.changed)
    if is_all or is_checked_out or work.patches and is_restored(found, tracker) then
      found.claim = work.imports and "import" or "git"
    end
  end
end

---@async
---@param transitions Transition[] each that its git calls account for gets a `claim`
---@param tracker Tracker
function OwnWork:claim_git(transitions, tracker)
  for _, work in ipairs(self.works) do
    if work.checks_out or work.patches then
      claim_moved(work, transitions, tracker)
    end
  end
end

---@param transitions Transition[] each that its formatters account for gets a `claim`
function OwnWork:claim_formats(transitions)
  for _, work in ipairs(self.works) do
    if work.formats then
      claim_formatted(work, transitions)
    end
  end
end

---@param root string the workspace's
---@return Work[] those that may move its HEAD
function OwnWork:head_movers(root)
  return tables.filter(self.works, function(work)
    return work.head ~= nil and repository_of(work) == checkout.root_of(root)
  end)
end

return OwnWork
