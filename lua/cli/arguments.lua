-- Reads a command line against the declarations: the operations, and those in cli/commands/, which
-- take over the process and so are for a terminal alone.
local catalog = require("operation.catalog")
local embedded = require("core.embedded")
local failure = require("base.failure")
local modules = require("base.modules")
local tables = require("base.tables")
local text = require("base.text")

---@class Invocation
---@field command Operation
---@field path string[] such as { "watchkeep", "memory", "log" }
---@field words string[] what follows the command, options aside
---@field options table<string, string|true> by parameter name

local arguments = {}

local COMMON_OPTIONS = {
  {
    name = "project",
    terminal = "--project DIR",
    help = "The project's root (default: the git top level, else here)",
  },
  { name = "help", terminal = "--help", help = "Show this help" },
}
local JSON_OPTION = { name = "json", terminal = "--json", help = "Print JSON" }

---@type Operation
arguments.program = tables.merge(catalog.root, {
  parameters = { { name = "version", terminal = "--version", help = "Show the version" } },
})

---A group with a default member runs as that member.
---@param declared Operation?
---@return Operation? command
local function as_command(declared)
  if not declared or declared.terminal == false then
    return nil
  end
  local default = declared.default and catalog.member(declared, declared.default)
  return tables.merge(default or {}, declared)
end

---@param command Operation
---@param word string
---@return Operation?
local function find_subcommand(command, word)
  if command == arguments.program and embedded.bytecode("lua/cli/commands/" .. word .. ".lua") then
    return tables.merge(require("cli.commands." .. word), { word = word, name = word })
  end
  return as_command(catalog.member(command, word))
end

---@param command Operation
---@return Operation[] subcommands but for the hidden ones
function arguments.subcommands(command)
  local words = catalog.words(command)
  if command == arguments.program then
    table.sort(tables.extend(words, modules.find("^lua/cli/commands/([%w-]+)%.lua$")))
  end
  return tables.filter_map(words, function(word)
    local subcommand = find_subcommand(command, word)
    return subcommand and not subcommand.hidden and subcommand or nil
  end)
end

---@param command Operation
---@return Parameter[] options
---@return string words their form, which also sets how many are taken
function arguments.spellings(command)
  local options, words = {}, ""
  for _, parameter in ipairs(command.parameters or {}) do
    if text.starts_with(parameter.terminal or "", "--") then
      table.insert(options, parameter)
    else
      words = parameter.terminal or words
    end
  end
  return options, words
end

---@param command Operation
---@return Parameter[] options its own, and those that all commands take
function arguments.options(command)
  local options = arguments.spellings(command)
  if command.json then
    table.insert(options, JSON_OPTION)
  end
  return tables.extend(options, COMMON_OPTIONS)
end

---@param command Operation
---@param flag string?
---@param typed string
---@return Parameter
local function find_option(command, flag, typed)
  -- --json may come before the subcommand that takes it; `check` looks at it again.
  for _, option in ipairs(tables.extend({ JSON_OPTION }, arguments.options(command))) do
    if option.terminal:match("%S+") == flag then
      return option
    end
  end
  error(failure.new("usage", "unknown option " .. typed))
end

---@param invocation Invocation
---@param argv string[]
---@param index integer
---@return integer taken how many arguments the option used
local function take_option(invocation, argv, index)
  local flag, attached = (argv[index] == "-h" and "--help" or argv[index]):match("^([^=]*)(.*)$")
  local option = find_option(invocation.command, flag, argv[index])
  local placeholder = option.terminal:match(" (.*)")
  if not placeholder then
    if attached ~= "" then
      failure.usage("%s takes no value", flag)
    end
    invocation.options[option.name] = true
  elseif attached ~= "" then
    invocation.options[option.name] = attached:sub(2)
  else
    invocation.options[option.name] = argv[index + 1]
      or failure.usage("%s needs %s", flag, placeholder)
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
  local _, form = arguments.spellings(command)
  if words[1] and command.members and form == "" then
    failure.usage("unknown command %s", words[1])
  elseif not command.run then
    failure.usage("name a command")
  end
  local surplus = words[form == "" and 1 or 2]
  if surplus and not form:find("…", 1, true) then
    failure.usage("unexpected argument %s", surplus)
  elseif not words[1] and form:find("^%u") then
    failure.usage("expected %s", form)
  elseif invocation.options.json and not command.json then
    failure.usage("this command has no --json")
  end
end

---@param invocation Invocation
---@return table<string, any> arguments by name
function arguments.named(invocation)
  local named, words = {}, invocation.words
  for _, parameter in ipairs(invocation.command.parameters or {}) do
    local typed = invocation.options[parameter.name] ---@type any
    if words[1] and parameter.terminal and not text.starts_with(parameter.terminal, "--") then
      typed = text.starts_with(parameter.type, "list") and words or table.concat(words, " ")
    end
    if typed and parameter.parse then
      typed = parameter.parse(typed)
    end
    named[parameter.name] = typed
  end
  return named
end

return arguments
