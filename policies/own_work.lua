-- Which changes does a program in the agent's shell command account for?
-- The agent never hears of what is claimed here, so in doubt the answer claims nothing.

local JS = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
local WEB = JS .. " .json .jsonc .css .scss .less .html .md .mdx .yml .yaml .graphql"
local PYTHON = ".py .pyi .ipynb"
local C = ".c .h .cc .cpp .cxx .hh .hpp .m .mm .proto"

-- Every list of words here is one string. A formatter is found by its name and its subcommand.
--   needs     it writes only with one of these options
--   unless    it does not write with one of these, nor with one of ONLY_LOOKS
--   switches  its options that take no value, beside SWITCHES
--   whole     given no path, it formats the working folder
local FORMATTERS = {
  ["biome check"] = { endings = WEB, needs = "--write --fix --apply", whole = true },
  ["biome format"] = { endings = WEB, needs = "--write --fix", whole = true },
  ["biome lint"] = { endings = WEB, needs = "--write --fix --apply", whole = true },
  ["black"] = { endings = PYTHON, unless = "--diff -c --code", switches = "-S -C --fast" },
  ["cargo fmt"] = { endings = ".rs", unless = "--emit", whole = true },
  ["clang-format"] = { endings = C, needs = "-i", unless = "-n" },
  ["dart format"] = { endings = ".dart", unless = "-o --output" },
  ["deno fmt"] = { endings = WEB, whole = true },
  ["dotnet format"] = { endings = ".cs .vb", unless = "--verify-no-changes", whole = true },
  ["dprint fmt"] = { whole = true },
  ["eslint"] = { endings = JS, needs = "--fix", whole = true },
  ["go fmt"] = { endings = ".go", unless = "-n", switches = "-x", whole = true },
  ["gofmt"] = { endings = ".go", needs = "-w", switches = "-s -l -d -e" },
  ["gofumpt"] = { endings = ".go", needs = "-w", switches = "-l -d -extra" },
  ["goimports"] = { endings = ".go", needs = "-w", switches = "-l -d -e" },
  ["isort"] = { endings = PYTHON, unless = "-c --check-only --diff -d --stdout" },
  ["ktlint"] = { endings = ".kt .kts", needs = "-F --format", whole = true },
  ["mix format"] = { endings = ".ex .exs .heex", unless = "--check-formatted", whole = true },
  ["prettier"] = { endings = WEB, needs = "--write -w", switches = "-l -u --ignore-unknown" },
  ["rubocop"] = {
    endings = ".rb .rake .gemspec Gemfile Rakefile",
    needs = "-a -A -x --autocorrect --autocorrect-all --auto-correct --fix-layout",
    whole = true,
  },
  ["ruff check"] = { endings = PYTHON, needs = "--fix --fix-only", unless = "--diff", whole = true },
  ["ruff format"] = { endings = PYTHON, unless = "--diff", whole = true },
  ["rustfmt"] = { endings = ".rs", unless = "--emit --print-config" },
  ["shfmt"] = { endings = ".sh .bash", needs = "-w --write", switches = "-l -s -ci -bn -sr" },
  ["stylua"] = { endings = ".lua .luau", unless = "-c" },
  ["swiftformat"] = { endings = ".swift", unless = "--lint --dryrun --output" },
  ["terraform fmt"] = {
    endings = ".tf .tfvars",
    unless = "-check -write=false",
    switches = "-recursive -diff",
    whole = true,
  },
  ["zig fmt"] = { endings = ".zig .zon" },
}
local ONLY_LOOKS = "--check --dry-run --help -h --version --stdin --stdin-filepath --stdin-filename"
local SWITCHES = "-q --quiet --silent -v --verbose --all --cache --no-cache --preview --unsafe"
  .. " --unsafe-fixes --no-error-on-unmatched-pattern --list-different --write --fix"
-- The word after any other option may be a value or a path. After these it is a value.
local VALUES = "--config --line-length -l --log-level --select --ext --max-warnings --edition"

-- Programs that run the rest of their arguments, and the options that may come in between.
local RUNNERS = "npx bunx pnpx uvx pnpm yarn bun npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx"
  .. " yarn:run bun:x uv:run poetry:run pipenv:run pdm:run pipx:run bundle:exec python:-m py:-m"
local RUNNER_SWITCHES = "-- -y --yes --no --no-install -s --silent -q --quiet --frozen --locked"
local RUNNER_VALUES = "-p --package --with --from --python --group --extra"

-- Tasks that reformat a project by convention, and the programs that run them.
local TASKS = "format fmt format:write format:fix fmt:fix lint:fix lint-fix spotlessApply"
  .. " ktlintFormat"
local SCRIPT_RUNNERS = "npm:run npm:run-script pnpm pnpm:run yarn yarn:run bun bun:run deno:task"
local TARGET_RUNNERS = "make just task gradle gradlew"

local MOVES = { checks_out = true, head = "commit" }
local SWITCHES_BRANCH = { checks_out = true, head = "switch" }
local IMPORTS = wk.merge(MOVES, { imports = true })

---@param list string?
---@return string[]
local function split(list)
  local words = {}
  for word in (list or ""):gmatch("%S+") do
    table.insert(words, word)
  end
  return words
end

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

---@param path string
---@return string folder the part before any wildcard
---@return string? last the last name, if there is a wildcard
local function split_glob(path)
  local literal = path:match("^([^*?{]*)[*?{]")
  if not literal then
    return path
  end
  return literal:match("^(.+)/") or literal:match("^/") or ".", path:match("[^/]*$")
end

---@param arguments string[]
---@param switches string
---@return string[] paths
---@return boolean limited something in the arguments may say what to format
local function paths_in(arguments, switches)
  local paths, limited, option = {}, false, nil
  for _, word in ipairs(arguments) do
    if word:find("^%-.") then
      option = not (word == "--" or word:find("=") or among(switches, word)) and word or nil
      limited = limited or (word:find("=") ~= nil and not among(VALUES, word:match("^[^=]*")))
    else
      limited = limited or not among(VALUES, option)
      if not option and word ~= "" and word ~= "-" and not word:find("^!") then
        table.insert(paths, (word:gsub("/%.%.%.$", ""))) -- Go's way to say "and all below"
      end
      option = nil
    end
  end
  return paths, limited
end

---@param tool table an entry of FORMATTERS
---@param arguments string[]
---@return table? claim
local function formatted(tool, arguments)
  local writes = not tool.needs or has(arguments, tool.needs)
  if not writes or has(arguments, ONLY_LOOKS) or has(arguments, tool.unless) then
    return nil
  end
  local switches = ("%s %s %s"):format(SWITCHES, tool.needs or "", tool.switches or "")
  local paths, limited = paths_in(arguments, switches)
  if tool.whole and not limited then
    paths = { "." }
  end
  local formats, endings = {}, {}
  for _, path in ipairs(paths) do
    local folder, last = split_glob(path)
    local stem, choices = (last or ""):match("^%*+([^*?{[]*){?([^*?{}[]*)}?$")
    if stem or not last then
      table.insert(formats, folder)
    end
    if stem and stem .. choices ~= "" then
      for choice in (choices .. ","):gmatch("([^,]*),") do
        table.insert(endings, stem .. choice)
      end
    end
  end
  if #endings == 0 then
    endings = split(tool.endings)
  end
  return formats[1] and { formats = formats, endings = endings[1] and endings }
end

---@param runners string each a program, or `program:subcommand`
---@param program string
---@param arguments string[]
---@return string[]? rest what it runs, if it is one of them
local function run_by(runners, program, arguments)
  local at, found = 1, among(runners, program)
  while at <= #arguments do
    if among(RUNNER_VALUES, arguments[at]) then
      at = at + 1
    elseif among(runners, program .. ":" .. arguments[at]) then
      found = true
    elseif not among(RUNNER_SWITCHES, arguments[at]) then
      return found and from(arguments, at) or nil
    end
    at = at + 1
  end
  return nil
end

---@param arguments string[] of make or its like
---@return boolean
local function names_format_target(arguments)
  local others = wk.filter(arguments, function(word)
    return not among(RUNNER_SWITCHES, word) and (word:find("^%-") or word:find("="))
  end)
  return #others == 0 and has(arguments, TASKS) -- an option or a variable may narrow it
end

---@class GitCall
---@field options string[] with `-fd` as `-f` and `-d`
---@field words string[] the other arguments, less the options' values
---@field paths? string[] those after `--`

local GIT_VALUES = "-b -B -c -C --create --force-create --orphan -s --source -e --exclude --message"

---@param arguments string[] after the subcommand
---@param values string the options that take one
---@return GitCall
local function git_call(arguments, values)
  local call, is_value = { options = {}, words = {} }, false
  for at, word in ipairs(arguments) do
    if is_value then
      is_value = false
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
  ["commit"] = { head = "commit" },
  ["merge"] = IMPORTS,
  ["rebase"] = wk.merge(IMPORTS, { head = "switch" }), -- HEAD is detached at a conflict
  ["revert"] = MOVES,
}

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
      return path:find("^[^:]") and join(folder, (split_glob(path))) or nil
    end)
  if within and #within == 0 then
    return nil
  end
  return wk.merge(claim, { within = within, repository = folder })
end

---@param program string
---@param arguments string[]
---@return table? claim
local function claim_of(program, arguments)
  program = program:gsub("%.cmd$", ""):gsub("%.bat$", ""):gsub("%-?[%d.]+$", "") -- python3.12
  local subcommand = FORMATTERS[program .. " " .. (arguments[1] or "")]
  local script = run_by(SCRIPT_RUNNERS, program, arguments)
  local command = run_by(RUNNERS, program, arguments)
  if program == "git" then
    return git(arguments)
  elseif program == "gh" and arguments[1] == "pr" and arguments[2] == "checkout" then
    return SWITCHES_BRANCH
  elseif subcommand then
    return formatted(subcommand, from(arguments, 2))
  elseif FORMATTERS[program] then
    return formatted(FORMATTERS[program], arguments)
  elseif script and among(TASKS, script[1]) then
    return formatted({ whole = true }, from(script, 2))
  elseif among(TARGET_RUNNERS, program) and names_format_target(arguments) then
    return { formats = { "." } }
  elseif command then
    local name = command[1]:gsub("(.)@[^/]*$", "%1"):match("[^/]*$") -- @biomejs/biome@2
    return claim_of(name, from(command, 2))
  end
  return nil
end

---@param facts OwnWorkFacts
---@return OwnWorkAnswer
return function(facts)
  local claim = claim_of(facts.program, facts.arguments) or {}
  local reason = "not known to change files or HEAD"
  if claim.formats then
    reason = "a formatter"
  elseif claim.checks_out or claim.patches or claim.head then
    reason = "a git move"
  end
  return wk.merge(claim, { reason = reason })
end
