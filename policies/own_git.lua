-- What does a git call in the agent's shell command do to files and to HEAD?
-- The agent never hears of what is claimed here, so in doubt the answer claims nothing.

local MOVES = { checks_out = true, head = "commit" }
local SWITCHES_BRANCH = { checks_out = true, head = "switch" }
local IMPORTS = wk.merge(MOVES, { imports = true })

---@param list string?
---@param word string?
---@return boolean
local function among(list, word)
  return wk.contains((" %s "):format(list or ""), (" %s "):format(word or "?")) and word ~= ""
end

---@param words string[]
---@param first integer
---@return string[]
local function from(words, first)
  return table.move(words, first, #words, 1, {})
end

---@param arguments string[]
---@param options string?
---@return boolean
local function has(arguments, options)
  for _, word in ipairs(arguments) do
    if among(options, word) or among(options, word:match("^(%-[^=]+)=")) then
      return true
    end
  end
  return false
end

---@class GitCall
---@field options string[] with `-fd` as `-f` and `-d`
---@field values table<string, string> the first that each option was given
---@field words string[] the other arguments, less the options' values
---@field paths? string[] those after `--`

local GIT_VALUES = "-b -B -c -C --create --force-create --orphan -s --source -e --exclude --message"

---@param arguments string[] after the subcommand
---@param values string the options that take one
---@return GitCall
local function git_call(arguments, values)
  local call, is_value = { options = {}, values = {}, words = {} }, false
  for at, word in ipairs(arguments) do
    if is_value then
      local option = call.options[#call.options]
      call.values[option], is_value = call.values[option] or word, false
    elseif word == "--" then
      call.paths = arguments[at + 1] and from(arguments, at + 1)
      break
    elseif word:find("^%-%-") then
      table.insert(call.options, word)
      is_value = among(values, word)
    elseif word:find("^%-.") then
      for letter, after in word:gmatch("([^-])()") do
        table.insert(call.options, "-" .. letter)
        if among(values, "-" .. letter) then
          is_value = after > #word
          break
        end
      end
    else
      table.insert(call.words, word)
    end
  end
  return call
end

---@param call GitCall
---@return string[]
local function pathspecs(call)
  local paths = call.paths or {}
  return table.move(paths, 1, #paths, #call.words + 1, from(call.words, 1))
end

---@param call GitCall
---@return table? claim
local function switch(call)
  if has(call.options, "-m --merge") then
    return wk.merge(SWITCHES_BRANCH, { patches = true })
  elseif call.words[1] or has(call.options, "-f --force --discard-changes") then
    return SWITCHES_BRANCH
  end
  return call.options[1] and { head = "switch" } -- a new branch, where HEAD is
end

-- For each subcommand of git: its claim, or a function from the call to one.
local GIT = {
  ["am"] = IMPORTS,
  ["cherry-pick"] = IMPORTS,
  ["merge"] = IMPORTS,
  ["rebase"] = wk.merge(IMPORTS, { head = "switch" }), -- HEAD is detached at a conflict
  ["revert"] = MOVES,
}

function GIT.commit(call)
  local message = not has(call.options, "--fixup --squash") and call.values["-m"] or ""
  return { head = "commit", subject = message:match("%S[^\n]*") }
end

function GIT.branch(call)
  return has(call.options, "-m -M --move") and { head = "switch" } or nil
end

function GIT.pull(call)
  return has(call.options, "-r --rebase") and GIT.rebase or IMPORTS
end

function GIT.switch(call)
  return has(call.options, "--orphan") and SWITCHES_BRANCH or switch(call)
end

function GIT.checkout(call)
  if call.paths or call.words[2] or call.words[1] == "." then
    return { checks_out = true, within = call.paths or call.words }
  end
  return switch(call)
end

function GIT.restore(call)
  local staged = has(call.options, "-S --staged")
  if staged and not has(call.options, "-W --worktree") then
    return nil
  end
  local patches = not staged and has(call.options, "-s --source")
  return { checks_out = true, patches = patches or nil, within = pathspecs(call) }
end

function GIT.reset(call)
  local moves = call.words[1] and call.words[1] ~= "HEAD" and not (call.words[2] or call.paths)
  local checks_out = has(call.options, "--hard --merge --keep")
  return { checks_out = checks_out or nil, head = moves and "commit" or nil }
end

function GIT.stash(call)
  local action = table.remove(call.words, 1) or "push"
  if among("pop apply branch", action) then
    return { checks_out = true, patches = true, head = action == "branch" and "switch" or nil }
  elseif action == "push" and pathspecs(call)[1] then
    return { checks_out = true, within = pathspecs(call) }
  end
  return among("push save", action) and { checks_out = true } or nil
end

function GIT.clean(call)
  local within = pathspecs(call)[1] and pathspecs(call) or { "." }
  return not has(call.options, "-n") and { checks_out = true, within = within } or nil
end

function GIT.rm(call)
  return not has(call.options, "-n --cached") and GIT.clean(call) or nil
end

function GIT.mv(call)
  local claim = GIT.clean(call)
  return claim and wk.merge(claim, { patches = true }) -- uncommitted edits move along
end

function GIT.apply(call)
  local looks = has(call.options, "--check --stat --numstat --summary --cached")
  return (not looks or has(call.options, "--apply")) and { patches = true } or nil
end

function GIT.bisect(call)
  return not among("log view visualize terms help", call.words[1]) and SWITCHES_BRANCH or nil
end

---@param path string
---@return string
local function before_wildcard(path)
  local literal = path:match("^([^*?{]*)[*?{]")
  return not literal and path or literal:match("^(.+)/") or literal:match("^/") or "."
end

---@param folder string?
---@param path string
---@return string
local function join(folder, path)
  if not folder or path:find("^[/\\]") or path:find("^%a:") then
    return path
  end
  return folder .. "/" .. path
end

---@param arguments string[]
---@return table? claim
local function git(arguments)
  local at, folder = 1, nil
  while (arguments[at] or ""):find("^%-") do
    local option, value = arguments[at], arguments[at + 1] or ""
    if has({ option }, "--git-dir --work-tree --help") or (option == "-C" and value == "") then
      return nil
    elseif option == "-C" then
      folder = join(folder, value)
    end
    at = at + (among("-C -c", option) and 2 or 1)
  end
  local values = GIT_VALUES .. (among("stash commit merge", arguments[at]) and " -m" or "")
  local claim, call = GIT[arguments[at]], git_call(from(arguments, at + 1), values)
  if type(claim) == "function" then
    claim = claim(call)
  end
  if not claim or has(call.options, "--dry-run --help -h --pathspec-from-file") then
    return nil
  end
  local within = claim.within
    and wk.map(claim.within, function(path)
      return path:find("^[^:]") and join(folder, before_wildcard(path)) or nil
    end)
  if within and #within == 0 then
    return nil
  end
  return wk.merge(claim, { within = within, repository = folder })
end

---@param facts OwnGitFacts
---@return OwnGitAnswer
return function(facts)
  local program, arguments, claim = facts.program, facts.arguments, nil
  if program == "git" then
    claim = git(arguments)
  elseif program == "gh" and arguments[1] == "pr" and arguments[2] == "checkout" then
    claim = SWITCHES_BRANCH
  end
  return wk.merge(claim or {}, { reason = claim and "a git move" or "not known as a git move" })
end
