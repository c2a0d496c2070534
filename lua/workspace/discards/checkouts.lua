-- Git's commands that check out a branch or some files.
local Pathspec = require("place.repository.pathspec")
local Rehearsal = require("workspace.discards.rehearsal")
local arguments = require("workspace.discards.arguments")
local resets = require("workspace.discards.resets")
local revisions = require("place.repository.revisions")
local text = require("base.text")
local worktrees = require("place.repository.worktrees")

local checkouts = {}

local STAGES = { ours = 2, theirs = 3 }
local EMPTY, CONFLICT = "empty", "conflict" -- versions that no edit has

---@class Restoring
---@field source? GitSource by default the index
---@field index boolean
---@field work boolean
---@field overlay boolean files that the source lacks are left alone

---@param file RehearsedFile
---@param parsed GitArguments
---@param how Restoring
---@return GitVersion? version to write for a file in conflict
---@return boolean refused
local function resolution(file, parsed, how)
  local given, stage = parsed.given, STAGES[arguments.choice(parsed, { "ours", "theirs" })]
  local id = stage and assert(file.sides)[stage]
  if id then
    return file.entry.mode .. " " .. id, false
  elseif stage and not how.overlay then
    return nil, false
  elseif given.merge or given.conflict then
    return CONFLICT, not (file.sides[2] and file.sides[3])
  end
  return file.work, not (given.force or given["ignore-unmerged"])
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
---@param words GitWord[]
---@param how Restoring
local function restore_files(rehearsal, parsed, words, how)
  local pathspec, source = rehearsal:pathspec(words), how.source
  local given = parsed.given
  if not pathspec or (source and (given.ours or given.theirs or given.merge or given.conflict)) then
    return
  end
  if how.work then
    rehearsal:reach(source and source.tree, pathspec)
  end
  local function version_of(file)
    return source and rehearsal:version(source, file)
  end
  local function counts(file)
    return not rehearsal:skips(file)
      and (version_of(file) or (file.tracked and not (source and how.overlay)))
  end
  local function is_meant(file)
    return pathspec:matches(file.name) and counts(file)
  end
  local function is_refused(file)
    return file.sides
      and is_meant(file)
      and not version_of(file)
      and select(2, resolution(file, parsed, how))
  end
  if not rehearsal:finds_each(pathspec, counts, source) or rehearsal:any(is_refused) then
    return
  end
  rehearsal:each(function(file)
    if not is_meant(file) then
      return
    end
    local version = file.index or EMPTY ---@type GitVersion?
    if version_of(file) or (source and not file.sides) then
      version = version_of(file)
    elseif file.sides then
      version = resolution(file, parsed, how)
    end
    if how.work then
      rehearsal:write(file, version)
    end
    if how.index and source then
      Rehearsal.stage(file, version_of(file))
    end
  end)
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
---@param name GitWord
---@return GitSource? source of the remote's branch that a local one would be made from
local function guess(rehearsal, parsed, name)
  local wanted = not parsed.denied.guess
    and (parsed.given.guess or rehearsal:setting("checkout.guess", true))
  local ref = name and wanted and revisions.remote_branch(rehearsal.checkout, name)
  return ref and rehearsal:source(ref) or nil
end

---Without force, git carries edits over or refuses.
---@param rehearsal Rehearsal
---@param parsed GitArguments
---@param source GitSource
local function change_branch(rehearsal, parsed, source)
  local given, repository = parsed.given, rehearsal.checkout.repository
  local created = arguments.value(parsed, "b")
    or arguments.value(parsed, "create")
    or arguments.value(parsed, "orphan")
  if created and revisions.is_branch(repository, created) and not rehearsal.new_refs then
    return
  end
  local makes_branch = given.b or given.B or given.create or given["force-create"] or given.orphan
  local branch = not (makes_branch or given.detach or given["ignore-other-worktrees"])
    and parsed.operands[1]
  if branch and worktrees.another_is_on(repository, branch) then
    return
  end
  rehearsal.moved, rehearsal.new_refs = true, rehearsal.new_refs or makes_branch ~= nil
  if given["discard-changes"] then
    rehearsal:reach(source.tree)
  end
  local function is_in_the_way(file)
    return file.work and not file.tracked and rehearsal:version(source, file)
  end
  local discards = given.force or (given["discard-changes"] and not rehearsal:any(is_in_the_way))
  if discards and not (given.merge or given.conflict) then
    resets.hard(rehearsal, source, parsed)
  end
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
---@return GitSource? source if the first operand is a revision, and no path
local function leading_revision(rehearsal, parsed)
  local word = parsed.operands[1]
  local source = rehearsal:existing_source(word)
  if source or parsed.dashes then
    return source or guess(rehearsal, parsed, word) or rehearsal:source(word)
  end
  local pathspec = rehearsal:pathspec({ word })
  if pathspec and rehearsal:finds_each(pathspec, Rehearsal.is_tracked) then
    return nil
  end
  return guess(rehearsal, parsed, word) or rehearsal:source(word)
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function checkouts.checkout(rehearsal, parsed)
  local given, paths, source = parsed.given, parsed.operands, nil
  if (parsed.dashes or 0) > 1 or (paths[1] == false and not parsed.dashes) then
    return -- a word that cannot be known may be a branch or a file
  elseif #paths > 0 and parsed.dashes ~= 0 then
    source = leading_revision(rehearsal, parsed)
    if source then
      paths = arguments.after(parsed, 1)
    elseif parsed.dashes or (#paths == 1 and guess(rehearsal, parsed, paths[1])) then
      return
    end
  end
  if #paths == 0 then
    if not (given.ours or given.theirs) and (source or rehearsal:has_commit()) then
      change_branch(rehearsal, parsed, source or Rehearsal.HEAD)
    end
  elseif not (given.b or given.B or given.orphan or given.detach or given.track) then
    local how = { source = source, index = true, work = true, overlay = not parsed.denied.overlay }
    restore_files(rehearsal, parsed, paths, how)
  end
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function checkouts.switch(rehearsal, parsed)
  local given, word = parsed.given, parsed.operands[1]
  if #parsed.operands > 1 or (rehearsal.operation and rehearsal.operation ~= "bisect") then
    return
  elseif word == nil then
    -- It stays at the commit, and then leaves the files alone even when forced.
    rehearsal.new_refs = true
    if given.orphan then
      change_branch(rehearsal, parsed, { is_empty = true })
    end
    return
  end
  local source = rehearsal:source(word)
  local takes_any = given.create or given["force-create"] or given.detach or given.track
  if word and not takes_any and revisions.is_branch(rehearsal.checkout.repository, word) then
    source = rehearsal:source("refs/heads/" .. word)
  elseif not takes_any and (not source or source.tree or source.is_head) then
    source = guess(rehearsal, parsed, word)
  end
  if source then
    change_branch(rehearsal, parsed, source)
  end
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function checkouts.restore(rehearsal, parsed)
  local given = parsed.given
  local how = { index = given.staged ~= nil, overlay = given.overlay ~= nil }
  how.work = given.worktree ~= nil or not (given.staged or parsed.denied.worktree)
  if given.source then
    how.source = rehearsal:source(arguments.value(parsed, "source") or false)
  elseif given.staged and rehearsal:has_commit() then
    how.source = Rehearsal.HEAD
  end
  if #parsed.operands > 0 and (how.source or not (given.source or given.staged)) then
    restore_files(rehearsal, parsed, parsed.operands, how)
  end
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function checkouts.checkout_index(rehearsal, parsed)
  local given, prefix, named = parsed.given, rehearsal.prefix, {}
  if given.prefix or given.temp or given.stage or (given.all and #parsed.operands > 0) then
    return
  end
  for _, word in ipairs(parsed.operands) do
    named[word and Pathspec.name_of(rehearsal.checkout.workdir, prefix, word) or ""] = true
  end
  rehearsal:reach(false, rehearsal:pathspec(parsed.operands, true))
  rehearsal:each(function(file)
    local is_meant = named[file.name] or (given.all and text.starts_with(file.name, prefix))
    local may_write = file.work and given.force or not (file.work or given["no-create"])
    if is_meant and may_write and file.tracked and not file.sides then
      rehearsal:write(file, file.index or EMPTY)
    end
  end)
end

return checkouts
