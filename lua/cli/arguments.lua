-- Reads a command line against the command definitions in cli/commands/.
local failure = require("base.failure")
local modules = require("base.modules")
local tables = require("base.tables")

---@class Option
---@field name string without the dashes
---@field value? string the placeholder, if it takes a value
---@field help string

---@class Call
---@field words string[] what follows the command, options aside
---@field options table<string, string|true> by name, such as `options["dry-run"]`
---@field project Project

---@class Outcome
---@field text? string for people; control characters are shown, not obeyed, unless `styled`
---@field styled? boolean `text` holds terminal codes, and all else in it is already printable
---@field data? table for --json
---@field failed? boolean exit 1

---@class Command
---@field name? string of a subcommand
---@field summary string one line
---@field details? string more for --help
---@field words? string their form, such as "PATH…" or "[NAME]"; it also sets how many are taken
---@field options? Option[]
---@field json? table it takes --json, and these keys are printed even when it fails
---@field hidden? boolean left out of help
---@field subcommands? Command[]
---@field run? fun(call: Call): Outcome? outside any task; may throw a failure

---@class Invocation
---@field command Command
---@field path string[] such as { "watchkeep", "memory", "log" }
---@field words string[]
---@field options table<string, string|true>

local arguments = {}

local COMMON_OPTIONS = {
  {
    name = "project",
    value = "DIR",
    help = "The project's root (default: the git top level, else here)",
  },
  { name = "help", help = "Show this help" },
}
local JSON_OPTION = { name = "json", help = "Print JSON" }

---@type Command
arguments.program = {
  summary = "Tells coding agents what changed behind their back, and keeps what they learn.",
  options = { { name = "version", help = "Show the version" } },
}

---@param name string
---@return Command
local function top_level(name)
  return tables.merge(require("cli.commands." .. name), { name = name })
end

---@return string[]
local function top_level_names()
  return modules.find("^lua/cli/commands/([%w-]+)%.lua$")
end

---@param command Command
---@return Command[]
function arguments.subcommands(command)
  return command == arguments.program and tables.map(top_level_names(), top_level)
    or command.subcommands
    or {}
end

---@param command Command
---@return Option[]
function arguments.options(command)
  local options = tables.extend({}, command.options or {})
  options[#options + 1] = command.json and JSON_OPTION or nil
  return tables.extend(options, COMMON_OPTIONS)
end

---@generic T
---@param list T[]
---@param name string
---@return T?
local function named(list, name)
  for _, item in ipairs(list) do
    if item.name == name then
      return item
    end
  end
  return nil
end

---Loads only the command asked for, to keep start-up short.
---@param command Command
---@param name string
---@return Command?
local function find_subcommand(command, name)
  if command == arguments.program then
    return tables.set(top_level_names())[name] and top_level(name) or nil
  end
  return named(command.subcommands or {}, name)
end

---@param invocation Invocation
---@param argv string[]
---@param index integer
---@return integer taken how many arguments the option used
local function take_option(invocation, argv, index)
  local name, attached = (argv[index] == "-h" and "--help" or argv[index]):match(
    "^%-%-([^=]*)(.*)$"
  )
  -- --json may come before the subcommand that takes it; `check` looks at it again.
  local option = name == "json" and JSON_OPTION
    or named(arguments.options(invocation.command), name)
  if not option then
    failure.usage("unknown option %s", argv[index])
  elseif not option.value then
    if attached ~= "" then
      failure.usage("--%s takes no value", name)
    end
    invocation.options[name] = true
  elseif attached ~= "" then
    invocation.options[name] = attached:sub(2)
  else
    invocation.options[name] = argv[index + 1] or failure.usage("--%s needs %s", name, option.value)
    return 2
  end
  return 1
end

---Fills `invocation` as it goes, so that a usage failure can still name the command.
---@param invocation Invocation
---@param argv string[]
function arguments.parse(invocation, argv)
  local index, only_words = 1, false
  while argv[index] do
    local argument, taken = argv[index], 1
    if argument == "--" and not only_words then
      only_words = true
    elseif not only_words and (argument:find("^%-%-") or argument:find("^%-%a$")) then
      taken = take_option(invocation, argv, index)
    else
      local subcommand = #invocation.words == 0
        and not only_words
        and find_subcommand(invocation.command, argument)
      invocation.command = subcommand or invocation.command
      table.insert(subcommand and invocation.path or invocation.words, argument)
    end
    index = index + taken
  end
end

---Throws a usage failure unless the command can run as invoked.
---@param invocation Invocation
function arguments.check(invocation)
  local command, words = invocation.command, invocation.words
  local least, most = 0, 0
  for form in (command.words or ""):gmatch("%S+") do
    least = least + (form:find("^%[") and 0 or 1)
    most = most + (form:find("…", 1, true) and math.huge or 1)
  end
  if #words > most then
    local expects_command = most == 0 and (command.subcommands or not command.run)
    failure.usage(
      expects_command and "unknown command %s" or "unexpected argument %s",
      words[most + 1]
    )
  elseif not command.run then
    failure.usage("name a command")
  elseif #words < least then
    failure.usage("expected %s", command.words)
  elseif invocation.options.json and not command.json then
    failure.usage("this command has no --json")
  end
end

return arguments
