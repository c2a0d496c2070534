-- Which files does a program in the agent's shell command reformat? own_git.lua knows git.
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

---@param program string
---@param arguments string[]
---@return table? claim
local function claim_of(program, arguments)
  program = program:gsub("%.cmd$", ""):gsub("%.bat$", ""):gsub("%-?[%d.]+$", "") -- python3.12
  local subcommand = FORMATTERS[program .. " " .. (arguments[1] or "")]
  local script = run_by(SCRIPT_RUNNERS, program, arguments)
  local command = run_by(RUNNERS, program, arguments)
  if subcommand then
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
  local claim = claim_of(facts.program, facts.arguments)
  return wk.merge(claim or {}, { reason = claim and "a formatter" or "not known as a formatter" })
end
