-- Git's commands that put the whole index, and perhaps the working tree, back to some commit.
local Rehearsal = require("workspace.discards.rehearsal")
local arguments = require("workspace.discards.arguments")
local revisions = require("place.repository.revisions")

local resets = {}

---@param rehearsal Rehearsal
---@param source GitSource
local function overwrite_all(rehearsal, source)
  rehearsal:reach(source.tree)
  rehearsal:each(function(file)
    local version = rehearsal:version(source, file)
    if version or file.tracked then
      rehearsal:write(file, version)
      Rehearsal.stage(file, version)
    end
  end)
end

---@param rehearsal Rehearsal
---@param source GitSource
local function move_head(rehearsal, source)
  rehearsal.moved = rehearsal.moved or not source.is_head
  rehearsal:each(function(file)
    file.head = rehearsal:version(source, file)
  end)
end

---@param rehearsal Rehearsal
local function overwrite_submodules(rehearsal)
  for inner, name in pairs(rehearsal:repositories_in(rehearsal.checkout.workdir)) do
    if rehearsal.checkout.index:find(name) then
      overwrite_all(inner, Rehearsal.HEAD)
      overwrite_submodules(inner)
    end
  end
end

---As `reset --hard`.
---@param rehearsal Rehearsal
---@param source GitSource
---@param parsed? GitArguments of a command that can go into submodules
function resets.hard(rehearsal, source, parsed)
  overwrite_all(rehearsal, source)
  move_head(rehearsal, source)
  if parsed and not parsed.denied["recurse-submodules"] then
    if parsed.given["recurse-submodules"] or rehearsal:setting("submodule.recurse", false) then
      overwrite_submodules(rehearsal)
    end
  end
end

---As `reset --merge`: what is staged or in conflict goes, and other edits stay. Git refuses if a
---file has both.
---@param rehearsal Rehearsal
---@param source GitSource
---@return boolean done
local function drop_staged(rehearsal, source)
  rehearsal:reach(source.tree)
  local function differs(file)
    return file.sides
      or file.index ~= rehearsal:version(source, file)
      or (file.tracked and not file.index)
  end
  -- Any staged file can be the reason, but to find them all is worth it only if it matters.
  local checkout = rehearsal.checkout
  for _, name in ipairs(rehearsal:any(differs) and checkout.index:paths() or {}) do
    local entry = assert(checkout.index:find(name))
    if entry.mode .. " " .. entry.id ~= checkout:version_in(source.tree or checkout.head, name) then
      rehearsal:file(name)
    end
  end
  local is_excluded = rehearsal:exclusion()
  local refused = rehearsal:any(function(file)
    local is_in_the_way = file.work and file.work ~= file.index and not file.sides
    return is_in_the_way and differs(file) and (file.tracked or not is_excluded(file.name))
  end)
  if not refused then
    rehearsal:each(function(file)
      if differs(file) then
        rehearsal:write(file, rehearsal:version(source, file))
        Rehearsal.stage(file, rehearsal:version(source, file))
      end
    end)
  end
  return not refused
end

---@param rehearsal Rehearsal
---@param source GitSource
---@param words GitWord[]
local function unstage(rehearsal, source, words)
  local pathspec = rehearsal:pathspec(words)
  rehearsal:each(function(file)
    if pathspec and pathspec:matches(file.name) then
      Rehearsal.stage(file, rehearsal:version(source, file))
    end
  end)
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function resets.reset(rehearsal, parsed)
  local mode = arguments.choice(parsed, { "mixed", "soft", "hard", "merge", "keep" }) or "mixed"
  local source, paths = Rehearsal.HEAD, parsed.operands
  if paths[1] ~= nil and parsed.dashes ~= 0 then
    local named = rehearsal:existing_source(paths[1])
    if not named and mode ~= "mixed" then
      named = rehearsal:source(paths[1])
    end
    if named then
      source, paths = named, arguments.after(parsed, 1)
    end
  end
  if #paths > 0 then
    if mode == "mixed" then
      unstage(rehearsal, source, paths)
    end
    return
  elseif mode == "hard" then
    resets.hard(rehearsal, source, parsed)
  elseif mode == "merge" and not drop_staged(rehearsal, source) then
    return
  elseif mode == "mixed" or mode == "keep" then
    -- `--keep` refuses rather than overwrite an edit, staged or not.
    unstage(rehearsal, source, {})
  end
  move_head(rehearsal, source)
  rehearsal:conclude()
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function resets.read_tree(rehearsal, parsed)
  local given = parsed.given
  local source = #parsed.operands == 1 and rehearsal:source(parsed.operands[1])
  if not source or given.prefix or given["index-output"] then
    return
  elseif not given.u then
    unstage(rehearsal, source, {})
  elseif given.reset and not given.m then
    overwrite_all(rehearsal, source)
  elseif
    given.m
    and not given.reset
    and not rehearsal:any(function(file)
      return file.sides
    end)
  then
    drop_staged(rehearsal, source)
  end
end

-- Where each operation notes the commit that it began at.
local STARTS = {
  am = { "ORIG_HEAD" },
  ["cherry-pick"] = { "sequencer/head" },
  merge = {},
  rebase = { "rebase-merge/orig-head", "rebase-apply/orig-head" },
  revert = { "sequencer/head" },
}

---@param rehearsal Rehearsal
---@param operation string
---@return GitSource? start nil if none is noted
local function start_of(rehearsal, operation)
  for _, file in ipairs(STARTS[operation]) do
    local id = revisions.noted_in(rehearsal.checkout.repository, file)
    if id then
      return rehearsal:source(id)
    end
  end
  return nil
end

---`--abort` and `--skip`, which do nothing unless their operation is under way.
---@param rehearsal Rehearsal
---@param parsed GitArguments
function resets.give_up(rehearsal, parsed)
  local operation = rehearsal.call.subcommand --[[@as string]]
  local under_way = rehearsal.operation
  local start = parsed.given.abort and start_of(rehearsal, operation)
  local is_pick = operation == "cherry-pick" or operation == "revert"
  if is_pick and parsed.given.abort and (under_way == "cherry-pick" or under_way == "revert") then
    under_way = operation -- either command aborts both
  end
  if
    under_way ~= operation
    or #parsed.operands > 0
    or not (parsed.given.abort or parsed.given.skip)
  then
    return
  end
  local source = start or Rehearsal.HEAD
  if operation == "rebase" then
    resets.hard(rehearsal, source)
  elseif drop_staged(rehearsal, source) then
    move_head(rehearsal, source)
  else
    return
  end
  rehearsal.operation = nil
end

return resets
