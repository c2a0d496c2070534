-- Tells git's calls that only look from all the others.
local options = require("shell.options")
local tables = require("base.tables")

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

---@type table<string, Program>
return {
  git = function(call)
    local parsed =
      options.parse(call.words, "C= P|no-pager no-optional-locks git-dir= work-tree=", true)
    if parsed.strange or not only_looks(parsed.operands) then
      call:run_unread()
    end
  end,
}
