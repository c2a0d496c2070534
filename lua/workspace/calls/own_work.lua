-- Asks policies/own_work.lua what a command's programs do, and holds what changed against that.
local checkout = require("place.checkout")
local edits = require("workspace.edits")
local filepath = require("base.filepath")
local fs = require("base.fs")
local job = require("base.job")
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")

---How a change is the session's own. A `fix` changed words, as a linter may and a teammate may too.
---An `import` is a git move that brought in others' work.
---@alias OwnChange "format"|"fix"|"git"|"import"

---@class Work: OwnWorkAnswer
---@field call ProgramCall

---@class OwnWork
---@field private works Work[]
---@field private lingers boolean the line had more to do, which left others time to write
local OwnWork = {}
OwnWork.__index = OwnWork

local MAX_PROGRAMS, MAX_ARGUMENTS, MAX_ARGUMENT_BYTES = 32, 1000, 4096

---@param call ProgramCall
---@return OwnWorkFacts
local function facts_of(call)
  local arguments = {}
  for index, word in ipairs(tables.first(call.arguments, MAX_ARGUMENTS)) do
    arguments[index] = word and #word <= MAX_ARGUMENT_BYTES and word or ""
  end
  return { program = call.name, arguments = arguments }
end

---@async
---@param project Project
---@param intent Intent
---@return OwnWork
function OwnWork.of(project, intent)
  local works, lingers = {}, intent.waits
  for _, call in ipairs(tables.first(intent.programs, MAX_PROGRAMS)) do
    local answer = call.cwd and policy.decide(project, "own_work", facts_of(call)) or {}
    if answer.formats or answer.checks_out or answer.patches or answer.head then
      table.insert(works, tables.merge(answer, { call = call }))
    elseif call.name ~= "git" then
      lingers = true
    end
  end
  return setmetatable({ works = works, lingers = lingers }, OwnWork)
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

---@private
---@param work Work
---@param transitions Transition[]
function OwnWork:claim_formatted(work, transitions)
  local covers, is_named = scope(work, work.formats, work.endings)
  for _, found in ipairs(transitions) do
    if found.action == "modified" and not found.claim and covers(found.path) then
      local old = found.before and found.before.content
      local new = found.state and found.state.content
      local is_sure = is_named[found.path] and not self.lingers
      if is_sure or not (old and new) or edits.have_same_words(old, new) then
        found.claim = "format"
      elseif not (self.lingers or edits.only_adds(old, new)) then
        found.claim = "fix"
      end
    end
  end
end

---Git leaves what it checks out as the index has it, which an edit from elsewhere does not.
---@async
---@private
---@param work Work
---@param transitions Transition[]
function OwnWork:claim_moved(work, transitions)
  local covers = scope(work, work.within or { repository_of(work) })
  local covered = tables.filter(transitions, function(found)
    return not found.claim and covers(found.path)
  end)
  local is_all = work.patches and not self.lingers
  local standings = {}
  if covered[1] and not is_all then
    local paths = tables.filter_map(covered, function(found)
      return found.path
    end)
    standings = job.run("place.repository.standing", "of", paths)
  end
  for _, found in ipairs(covered) do
    local standing = standings[found.path]
    if is_all or standing and (standing.unmerged or not standing.changed) then
      found.claim = work.imports and "import" or "git"
    end
  end
end

---Gives a `claim` to each that the command's programs account for.
---@async
---@param transitions Transition[]
function OwnWork:claim(transitions)
  for _, work in ipairs(self.works) do
    if work.checks_out or work.patches then
      self:claim_moved(work, transitions)
    end
  end
  for _, work in ipairs(self.works) do
    if work.formats then
      self:claim_formatted(work, transitions)
    end
  end
end

---@param root string the workspace's
---@param from GitHead
---@param to GitHead
---@return boolean
function OwnWork:moved_head(root, from, to)
  for _, work in ipairs(self.works) do
    if work.head and repository_of(work) == checkout.root_of(root) then
      -- A rebase leaves its branch, and comes back to it.
      if from.branch == to.branch or from.operation ~= to.operation then
        return true
      elseif work.head == "switch" then
        local is_named = not to.branch or tables.set(work.call.arguments)[to.branch]
        if is_named or not self.lingers then
          return true
        end
      end
    end
  end
  return false
end

return OwnWork
