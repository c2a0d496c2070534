-- Tells git's calls that only look from all the others, whose effects take a repository to know.
local checkout = require("place.checkout")
local fs = require("base.fs")
local options = require("shell.options")
local tables = require("base.tables")
local transfer = require("shell.transfer")

local LOOKING = tables.set({
  "blame",
  "cat-file",
  "check-ignore",
  "describe",
  "diff",
  "diff-tree",
  "for-each-ref",
  "grep",
  "log",
  "ls-files",
  "ls-tree",
  "merge-base",
  "name-rev",
  "rev-list",
  "rev-parse",
  "shortlog",
  "show",
  "show-ref",
  "status",
  "version",
})

---In `git stash; cat a; git stash pop`, what is printed is not the file that is there before and after.
local SWAPPING = tables.set({ "checkout", "reset", "restore", "stash", "switch" })

---Subcommands that only look if they have no arguments but these.
local LISTING = {
  branch = tables.set({ "-a", "-r", "-v", "-vv", "-av", "--all", "--list", "--show-current" }),
  remote = tables.set({ "-v" }),
  tag = tables.set({ "-l", "--list" }),
  reflog = {},
}

---@param operands Argument[] the subcommand and its arguments
---@return boolean
local function only_looks(operands)
  local subcommand = operands[1]
  if subcommand == "stash" or subcommand == "worktree" then
    return operands[2] == "list" and #operands == 2
  end
  local allowed = LISTING[subcommand]
  for index = 2, #operands do
    local word = operands[index]
    if word == "--" and not allowed then
      break
    elseif not word or (allowed and not allowed[word]) then
      return false
    elseif word:find("^%-%-o[up]") or word:find("^%-O") or word == "--ext-diff" then
      return false -- --output writes, and --open-files-in-pager runs something
    end
  end
  return allowed ~= nil or LOOKING[subcommand] == true
end

---@param call ShellCall
---@return string?
local function top_level(call)
  call.scene:spend(50)
  if not call.cwd or fs.kind(call.cwd) ~= "directory" then
    return nil
  end
  return checkout.git_top_level(fs.real_path(call.cwd))
end

---@param call ShellCall
---@param words Argument[] from "mv" on
local function move(call, words)
  local parsed = options.parse(words, "f|force k v|verbose")
  if not parsed.strange and #parsed.operands > 1 then
    local destination = table.remove(parsed.operands)
    transfer.run(call, parsed.operands, destination, { move = true, keep = not parsed.given.f })
  end
end

---@type table<string, Program>
return {
  git = function(call)
    local parsed =
      options.parse(call.words, "C= P|no-pager no-optional-locks git-dir= work-tree=", true)
    local words = call.words
    if parsed.strange or not only_looks(parsed.operands) then
      call.scene.swapped = call.scene.swapped or SWAPPING[parsed.operands[1]]
      if parsed.operands[1] == "mv" and not (parsed.strange or parsed.given.C) then
        move(call, parsed.operands)
      end
      call:run_unread()
    elseif #words == 3 and words[2] == "rev-parse" and words[3] == "--show-toplevel" then
      call.prints = top_level(call)
    end
  end,
}
