-- Which files would lose uncommitted edits by the git calls of one command line. An edit is lost
-- if it leaves the working tree and no commit has it. What cannot be known is not guessed.
local arguments = require("workspace.discards.arguments")
local tables = require("base.tables")

local discards = {}

---@param ... string
---@return fun(parsed: GitArguments): boolean
local function with(...)
  local names = { ... }
  return function(parsed)
    return arguments.choice(parsed, names) ~= nil
  end
end

local function always()
  return true
end

local LOOKS_AT_STASHES =
  tables.set({ "list", "show", "pop", "apply", "branch", "drop", "clear", "create", "store" })

local gives_up = with("abort", "skip")

---@type table<GitWord, fun(parsed: GitArguments): boolean>
local MAY_DISCARD = {
  am = gives_up,
  checkout = function(parsed)
    return parsed.given.force ~= nil or (#parsed.operands > 0 and not with("b", "B")(parsed))
  end,
  ["checkout-index"] = always,
  ["cherry-pick"] = gives_up,
  clean = always,
  merge = gives_up,
  mv = with("force"),
  ["read-tree"] = with("u"),
  rebase = gives_up,
  reset = with("hard", "merge"),
  restore = function(parsed)
    return parsed.given.worktree ~= nil or not parsed.given.staged
  end,
  revert = gives_up,
  rm = function(parsed)
    return not parsed.given.cached
  end,
  stash = function(parsed)
    return parsed.dashes == 0 or not LOOKS_AT_STASHES[parsed.operands[1]]
  end,
  switch = with("force", "discard-changes"),
  worktree = with("force"),
}

---Whether a call among them can discard edits. It is cheap, and does not look at the disk.
---@param programs ProgramCall[]
---@return boolean
function discards.may(programs)
  for _, call in ipairs(tables.filter_map(programs, arguments.call)) do
    local may_discard = MAY_DISCARD[call.subcommand]
    local parsed = may_discard and arguments.understand(call)
    if parsed and not parsed.given["dry-run"] and may_discard(parsed) then
      return true
    end
  end
  return false
end

---It blocks: use a job.
---@param programs ProgramCall[] in their order
---@param paths string[] of files, absolute and normalised; they need not exist
---@return table<string, string> subcommands by path, for those that would lose edits
function discards.of(programs, paths)
  return require("workspace.discards.line").play(tables.filter_map(programs, arguments.call), paths)
end

---As `of`, for whichever files the calls reach, up to 5,000 for each. Ignored files and those of
---inner repositories may be missing. It looks only where a call would overwrite something.
---@param programs ProgramCall[] in their order
---@return table<string, string> subcommands by path, with links resolved
function discards.all(programs)
  return require("workspace.discards.line").play(tables.filter_map(programs, arguments.call))
end

return discards
