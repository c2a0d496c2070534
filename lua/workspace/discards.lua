-- Which files would lose uncommitted edits by the git calls of one command line. An edit is lost
-- if it leaves the working tree and no commit has it. What cannot be known is not guessed.
local arguments = require("workspace.discards.arguments")
local git = require("core.git")
local revisions = require("place.repository.revisions")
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

---Git takes a lone word for a revision if it can, and then carries edits over or refuses.
---@param parsed GitArguments of a checkout
---@param cwd string?
---@return boolean
local function only_switches(parsed, cwd)
  local word = parsed.operands[1]
  if word == nil or with("b", "B")(parsed) then
    return true
  elseif not (word and cwd) or #parsed.operands > 1 or parsed.dashes == 0 then
    return false
  end
  local repository <close> = git.open(cwd)
  return repository ~= nil and revisions.tree(repository, word) ~= nil
end

---@type table<GitWord, fun(parsed: GitArguments, cwd: string?): boolean>
local MAY_DISCARD = {
  am = gives_up,
  checkout = function(parsed, cwd)
    return parsed.given.force ~= nil or not only_switches(parsed, cwd)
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

---Whether a call among them can discard edits. It is cheap: at most it looks a revision up.
---@param programs ProgramCall[]
---@return boolean
function discards.may(programs)
  for _, call in ipairs(tables.filter_map(programs, arguments.call)) do
    local may_discard = MAY_DISCARD[call.subcommand]
    local parsed = may_discard and arguments.understand(call)
    if parsed and not parsed.given["dry-run"] and may_discard(parsed, call.cwd) then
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
