-- The operations as slash commands.
local catalog = require("operation.catalog")
local failure = require("base.failure")
local filepath = require("base.filepath")
local operations = require("operation")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")

---@class SlashSpelling
---@field [integer] string a form, such as "memory add <text>" or "memory accept [<n>]"
---@field aliases? string[] forms that no usage lists
---@field own_usage? boolean its usage error lists its own forms, not those of the whole command
---@field menu? SlashMenu of the command that is its first form

---What belongs to a command as a whole.
---@class SlashMenu
---@field description string
---@field hint? string by default its forms; without one, the browser sends arguments to the model
---@field usage? string by default its forms
---@field order? string the words of its forms, if not as declared
---@field tidy? fun(input: string): string

---@class SlashForm
---@field operation Operation
---@field spelling string
---@field words string those between the command and the operand
---@field operand string its placeholder, or empty
---@field listed boolean

---@class SlashCommand: SlashMenu
---@field forms SlashForm[]

local slash = {}

local MAX_FORMS_IN_SENTENCE = 4

---@return table<string, SlashCommand> by name
local function gather_commands()
  local commands = {}
  for _, operation in ipairs(catalog.all()) do
    local declared = operation.slash or {}
    local spellings = tables.joined(declared, declared.aliases or {})
    for index, spelling in ipairs(spellings) do
      local name, words, operand = spelling:match("^(%S+) ?([^<[]*)(.*)$")
      commands[name] = commands[name] or { forms = {} }
      if index == 1 and declared.menu then
        commands[name] = tables.merge(commands[name], declared.menu)
      end
      table.insert(commands[name].forms, {
        operation = operation,
        spelling = spelling,
        words = text.trim(words),
        operand = operand,
        listed = index <= #declared,
      })
    end
  end
  return commands
end

---@param command SlashCommand
---@return string[] endings what may follow the command's name
local function endings_of(command)
  ---@type string[]
  local endings = tables.filter_map(command.forms, function(form)
    return form.listed and form.spelling:match(" (.*)") or nil
  end)
  local order = command.order or ""
  if order ~= "" then
    table.sort(endings, function(a, b)
      return order:find(a:match("%S+"), 1, true) < order:find(b:match("%S+"), 1, true)
    end)
  end
  return endings
end

---@param name string
---@param command SlashCommand
---@param operation Operation
---@return string
local function usage_of(name, command, operation)
  local endings = endings_of(command)
  local forms = { name }
  for _, ending in ipairs(endings) do
    table.insert(forms, name .. " " .. ending)
  end
  if operation.slash.own_usage then
    forms = { table.unpack(operation.slash) }
  end
  if #forms > MAX_FORMS_IN_SENTENCE then
    return ("Usage: /%s [%s]"):format(name, table.concat(endings, " | "))
  elseif #forms <= 2 then
    return "Usage: /" .. table.concat(forms, ", or /")
  end
  return ("Usage: /%s or /%s"):format(table.concat(forms, ", /", 1, #forms - 1), forms[#forms])
end

---The form with the most words that the input begins with. Two may share their words, if only one
---of them takes an operand.
---@param name string
---@param command SlashCommand
---@param input string
---@return Operation
---@return string operand
local function match_form(name, command, input)
  local word, rest = input:match("^(%S*)%s*(.*)$")
  word = word:lower()
  for _, reading in ipairs({ { word .. " " .. rest, "" }, { word, rest }, { "", input } }) do
    local words, operand, unfit = reading[1], reading[2], nil
    for _, form in ipairs(command.forms) do
      if form.words == words then
        if text.starts_with(form.operand, "[") or (form.operand == "") == (operand == "") then
          return form.operation, operand
        end
        unfit = form.operation
      end
    end
    if unfit then
      failure.usage("%s", command.usage or usage_of(name, command, unfit))
    end
  end
  error(("/%s has no form without words"):format(name))
end

---Splits at spaces; double quotes keep a path with spaces together.
---@param input string
---@param cwd string
---@return string[]
local function paths_in(input, cwd)
  local paths, at = {}, input:find("%S")
  while at do
    local path, after = input:match('^"([^"]+)"()', at)
    if not path then
      path, after = input:match("^(%S+)()", at)
    end
    table.insert(paths, filepath.resolve(cwd, filepath.expand_home(path)))
    at = input:find("%S", after)
  end
  return paths
end

---In the middle of an operand, the same words are only text.
---@param option Parameter
---@param operand string
---@return any value
---@return string rest
local function take_option(option, operand)
  local flag = text.as_pattern(assert(option.terminal):match("%S+")) .. "[%s=]+(%S+)"
  local typed, rest = operand:match("^" .. flag .. "(.*)")
  if not typed then
    rest, typed = operand:match("^(.*)%s" .. flag .. "$")
  end
  if not typed then
    return nil, operand
  end
  return (option.parse or tostring)(typed), text.trim(rest)
end

---@param operation Operation
---@param operand string for its first parameter
---@param cwd string
---@return table<string, any>
local function arguments_of(operation, operand, cwd)
  if operand == "" then
    return {}
  end
  local named, parameter = {}, operation.parameters[1]
  for _, option in ipairs(operation.parameters) do
    if option.in_slash then
      named[option.name], operand = take_option(option, operand)
    end
  end
  if text.starts_with(parameter.type, "list") then
    named[parameter.name] = paths_in(operand, cwd)
  else
    named[parameter.name] = (parameter.parse or tostring)(operand)
  end
  return named
end

---What a host shows of each command in its menu.
---@return table<string, { description: string, hint: string }> by name
function slash.menus()
  local menus = {}
  for name, command in pairs(gather_commands()) do
    local hint = command.hint or ("[%s]"):format(table.concat(endings_of(command), " | "))
    menus[name] = { description = command.description, hint = hint }
  end
  return menus
end

---Returns what the person is shown, or throws it as a failure.
---@async
---@param session Session
---@param name string
---@param typed string what follows the name
---@return string
function slash.run(session, name, typed)
  local command = gather_commands()[name] or failure.usage("There is no command /%s.", name)
  local operation, operand = match_form(name, command, (command.tidy or text.trim)(typed))
  ---@type Call
  local call = {
    project = session:project(),
    by_person = session.client.has_person,
    session = session,
    view = "slash",
  }
  local folder = filepath.native(session.cwd)
  local outcome = operations.perform(operation, arguments_of(operation, operand, folder), call)
  local said = text.printable((operations.describe(operation, outcome, call)))
  failure.check(not outcome.failed, said)
  if operation.stores_text then
    return said .. redact.caveat(session:project())
  end
  return said
end

return slash
