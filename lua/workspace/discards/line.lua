-- Plays the git calls of a command line through, each in the repository that it would work on.
local Holders = require("place.repository.holders")
local Rehearsal = require("workspace.discards.rehearsal")
local arguments = require("workspace.discards.arguments")
local checkouts = require("workspace.discards.checkouts")
local commits = require("workspace.discards.commits")
local fs = require("base.fs")
local removals = require("workspace.discards.removals")
local resets = require("workspace.discards.resets")
local stashes = require("workspace.discards.stashes")
local tables = require("base.tables")

local line = {}

---@type table<GitWord, fun(rehearsal: Rehearsal, parsed: GitArguments)>
local COMMANDS = {
  add = commits.add,
  am = resets.give_up,
  checkout = checkouts.checkout,
  ["checkout-index"] = checkouts.checkout_index,
  ["cherry-pick"] = resets.give_up,
  clean = removals.clean,
  commit = commits.commit,
  merge = resets.give_up,
  mv = removals.mv,
  ["read-tree"] = resets.read_tree,
  rebase = resets.give_up,
  reset = resets.reset,
  restore = checkouts.restore,
  revert = resets.give_up,
  rm = removals.rm,
  stash = stashes.stash,
  switch = checkouts.switch,
  worktree = removals.worktree,
}

local MAKES_REFS = tables.set({ "branch", "fetch", "pull", "remote", "tag", "update-ref" })
local MAY_KEEP_EDITS = tables.set({ "add", "commit", false })

---@param call GitInvocation
---@param rehearsal Rehearsal
local function play_in(call, rehearsal)
  local parsed = arguments.understand(call)
  if parsed and not parsed.given["dry-run"] then
    COMMANDS[call.subcommand](rehearsal, parsed)
  elseif not parsed and MAY_KEEP_EDITS[call.subcommand] then
    commits.unknown(rehearsal)
  elseif MAKES_REFS[call.subcommand] then
    rehearsal.new_refs = true
  end
end

---@param calls GitInvocation[]
---@param paths? string[] by default, those with uncommitted edits wherever the calls reach
---@return table<string, string> subcommands by path, for those that would lose edits
function line.play(calls, paths)
  local holders <close> = Holders.new()
  local edits = {}
  local played = { holders = holders, rehearsals = {}, found = not paths and edits or nil }
  for _, path in ipairs(paths or {}) do
    local checkout, name = holders:of_file(path)
    edits[path] = checkout and Rehearsal.of(checkout, played):follow(name)
  end
  for _, call in ipairs((not paths or next(edits)) and calls or {}) do
    local place = call.cwd and fs.kind(call.cwd) == "directory" and holders:of_folder(call.cwd)
    if place then
      local rehearsal = Rehearsal.of(place.checkout, played)
      rehearsal.call, rehearsal.prefix = call, place.prefix
      play_in(call, rehearsal)
    elseif not call.cwd and MAY_KEEP_EDITS[call.subcommand] then
      break
    end
  end
  local lost = {}
  for path, edit in pairs(edits) do
    lost[path] = edit.lost_by
  end
  return lost
end

return line
