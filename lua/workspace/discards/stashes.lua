-- `git stash`. What it puts away counts as discarded, unless the same line brings it back.
local Rehearsal = require("workspace.discards.rehearsal")
local arguments = require("workspace.discards.arguments")
local tables = require("base.tables")

local stashes = {}

local BRINGS_BACK = tables.set({ "pop", "apply", "branch" })
local NEWEST = tables.set({ "0", "stash", "stash@{0}", "refs/stash" })

---@param rehearsal Rehearsal
---@param parsed GitArguments
---@param words GitWord[]
local function push(rehearsal, parsed, words)
  local given, pathspec = parsed.given, rehearsal:pathspec(words)
  local others = arguments.choice(parsed, { "include-untracked", "all" })
  if not pathspec or not rehearsal:has_commit() or (given.staged and others) then
    return
  end
  local function is_unfinished(file)
    return file.sides or (file.tracked and not file.index and file.work and not given.staged)
  end
  if
    rehearsal:any(is_unfinished)
    or not (others or #words == 0 or rehearsal:finds_each(pathspec, Rehearsal.is_tracked))
  then
    return
  end
  rehearsal:reach(others, not given.staged and pathspec or nil)
  local is_excluded = rehearsal:exclusion()
  local function is_taken(file)
    if given.staged then
      return file.index ~= file.head -- whatever the paths
    elseif not pathspec:matches(file.name) then
      return false
    end
    return file.tracked or file.head or others == "all" or (others and not is_excluded(file.name))
  end
  rehearsal:each(function(file)
    if is_taken(file) then
      file.stashed = file.stashed or { work = file.work, index = file.index }
      if not given["keep-index"] then
        Rehearsal.stage(file, file.head)
      end
      rehearsal:write(file, file.index)
    end
  end)
end

---@param rehearsal Rehearsal
---@param with_index boolean
local function bring_back(rehearsal, with_index)
  rehearsal:each(function(file)
    local stashed = file.stashed
    if stashed then
      rehearsal:write(file, stashed.work)
      if with_index or not file.head then
        Rehearsal.stage(file, stashed.index)
      end
      file.stashed = nil
    end
  end)
end

---@param parsed GitArguments
---@param first GitWord? the word after `stash`
---@return GitWord[]? paths nil unless it makes a stash
local function paths_of(parsed, first)
  if first == "push" then
    return arguments.after(parsed, 1)
  elseif first == "save" then
    return {}
  elseif first ~= false and (#parsed.operands == 0 or parsed.dashes == 0) then
    return parsed.operands
  end
  return nil
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function stashes.stash(rehearsal, parsed)
  local first = rehearsal.call.words[1]
  local paths = paths_of(parsed, first)
  local which = parsed.operands[first == "branch" and 3 or 2]
  if paths and not parsed.given.index then
    push(rehearsal, parsed, paths)
  elseif BRINGS_BACK[first] and (not which or NEWEST[which]) then
    bring_back(rehearsal, parsed.given.index ~= nil or first == "branch")
  end
end

return stashes
