-- One command of a PowerShell pipeline: a cmdlet, a script block or another program.
local Call = require("shell.call")
local cmdlets = require("shell.powershell.cmdlets")
local dotnet = require("shell.powershell.dotnet")
local expressions = require("shell.powershell.expressions")
local names = require("shell.powershell.names")
local parameters = require("shell.powershell.parameters")
local paths = require("shell.powershell.paths")
local programs = require("shell.programs")
local setup_scripts = require("shell.setup_scripts")
local tables = require("base.tables")
local values = require("shell.powershell.values")

local commands = {}

local PASSES_ON = names.set("out-default out-host out-string write-host write-output")
local HARMLESS = names.set([[
  clear-host compare-object convertfrom-csv convertfrom-json convertto-csv convertto-json
  foreach-object format-hex format-list format-table format-wide get-acl get-childitem
  get-ciminstance get-command get-date get-filehash get-help get-itemproperty get-member
  get-nettcpconnection get-process get-service get-unique group-object join-string measure-command
  measure-object select-object set-strictmode sort-object split-path test-json
  where-object write-debug write-error write-information write-progress write-verbose
  write-warning
]])
local MAY_CHANGE_ANYTHING = names.set([[
  clear-variable import-module invoke-expression new-alias new-variable remove-variable set-alias
  set-variable switch
]])
local SETS_VARIABLE = names.set("outvariable ov pipelinevariable pv variable errorvariable ev")
local LOCATION = parameters.signature("path@ literalpath,pspath,lp passthru!")

---@param reader PwshReader
---@param terms PwshNode[]
---@param runs_blocks? boolean another command may keep a block for later, or send it elsewhere
---@return PwshArgument[]
local function arguments_of(reader, terms, runs_blocks)
  local arguments = {}
  for at, node in ipairs(terms) do
    local holder = node.kind ~= "parameter" and node or node.of
    arguments[at] = { node = node }
    if holder and holder.kind == "block" and not runs_blocks then
      arguments[at].value = values.UNKNOWN
      reader.scene.reading.unknown = true
    elseif holder then
      arguments[at].value = expressions.value(reader, holder)
    end
  end
  return arguments
end

---@param call ShellCall
---@param program string
---@param arguments PwshArgument[]
---@return Argument[]
local function words_of(call, program, arguments)
  local words = { (program:gsub("\\", "/")) } ---@type Argument[]
  for _, argument in ipairs(arguments) do
    local node, value = argument.node, argument.value or values.of("")
    call.scene:spend(#value.items)
    if node.kind == "parameter" then
      local text = values.text(value)
      table.insert(words, node.written and text and node.written .. text or false)
    elseif node.kind == "list" then
      table.insert(words, false) -- versions differ in whether the commas stay
    elseif node.written then
      tables.extend(words, paths.for_program(call, node.written))
    else
      tables.extend(words, value.items)
    end
  end
  return words
end

---@param reader PwshReader
---@param call ShellCall
---@param arguments PwshArgument[]
---@return boolean? succeeds
local function set_location(reader, call, arguments)
  local given = parameters.bind(LOCATION, arguments)
  local found = given and paths.given(call, given) or {}
  local word = #found == 1 and found[1] ~= "-" and found[1] ~= "+" and found[1]
  local folder = call:path(word)
  if folder and reader.scene:is_missing(folder) then
    -- The statements after it run where they would have, unless errors end the script.
    local goes_on = not (reader.variables.erroractionpreference or assert(given).erroraction)
    reader.cwd = goes_on and reader.cwd or nil
    return false
  end
  reader.cwd = folder
  return folder and reader.scene:kind(folder) == "directory" or nil
end

---The commands that change or show the state of PowerShell itself.
---@type table<string, fun(reader: PwshReader, call: ShellCall, arguments: PwshArgument[]): PwshValue?, boolean?>
local BUILT_IN = {
  ["set-location"] = function(reader, call, arguments)
    return nil, set_location(reader, call, arguments)
  end,
  ["cd.."] = function(reader, call)
    reader.cwd = call:path("..")
  end,
  ["push-location"] = function(reader, call, arguments)
    local before = { cwd = reader.cwd, below = reader.pushed }
    local succeeds = not arguments[1] or set_location(reader, call, arguments)
    if succeeds ~= false then
      reader.pushed = before
    end
    return nil, succeeds
  end,
  ["pop-location"] = function(reader, _, arguments)
    local top = not arguments[1] and reader.pushed or {}
    reader.cwd, reader.pushed = top.cwd, top.below
  end,
  ["get-location"] = function(reader)
    return values.of(reader.cwd)
  end,
  ["out-null"] = function() end,
  ["start-sleep"] = function(reader)
    reader.scene:wait()
  end,
  ["new-object"] = function(_, call, arguments)
    local first = arguments[1] and arguments[1].node.name == "typename" and 2 or 1
    local class = arguments[first] and values.text(arguments[first].value)
    if not (class and dotnet.is_harmless(class:lower())) then
      call:unknown()
    end
    return values.UNKNOWN
  end,
}

---@param argument PwshArgument
---@return boolean
local function is_block(argument)
  return argument.node.kind == "block"
end

---Only Windows PowerShell 5.1 has these two aliases, and only -OutFile shows that one is meant.
---@param name string
---@param given PwshArguments
---@return boolean
local function means_program(name, given)
  return (name == "curl" or name == "wget") and not given.outfile
end

---@param reader PwshReader
---@param call ShellCall
---@param word string
---@param arguments PwshArgument[]
---@param pipe PwshPipe
---@return PwshValue? output
---@return boolean? succeeds if that is known
local function run_named(reader, call, word, arguments, pipe)
  local scene, spelt = reader.scene, word:lower()
  local name = names.resolve(spelt)
  local cmdlet = cmdlets[name]
  local given = cmdlet and parameters.bind(cmdlet.signature, arguments)
  local inputs = tables.pluck(arguments, "value")
  table.insert(inputs, pipe.input or values.NOTHING)

  if given and not means_program(spelt, given) then
    return not given.whatif and cmdlet.run(call, given, pipe) or nil
  elseif BUILT_IN[name] then
    return BUILT_IN[name](reader, call, arguments)
  elseif name == "foreach-object" and #tables.filter(arguments, is_block) == 0 then
    call:unknown() -- it calls a method by name, or a block that was kept
    return values.UNKNOWN
  elseif PASSES_ON[name] or HARMLESS[name] then
    local value = values.derived(scene, inputs)
    value.whole = PASSES_ON[name] and #arguments == 0 and inputs[1].whole
    return value
  elseif cmdlet and not names.is_also_program(spelt) then
    call:unknown()
    return values.UNKNOWN
  end
  call.input = pipe.input and { text = values.text(pipe.input) }
  local succeeds = programs.run(call, words_of(call, word, arguments))
  return values.derived(scene, { pipe.input }), succeeds or nil
end

---@param reader PwshReader
---@param element PwshElement
---@param pipe PwshPipe
---@param output PwshOutput
---@return PwshValue? output
---@return boolean? succeeds if that is known
function commands.run(reader, element, pipe, output)
  local command = assert(element.command)
  if command.kind == "block" then
    arguments_of(reader, element.terms)
    return (reader:maybe(command.body, "none"))
  end
  local word = values.text(expressions.value(reader, command))
  local name = word and names.resolve(word:lower())
  local block = #element.terms == 1 and element.terms[1].kind == "block" and element.terms[1]
  if name == "foreach-object" and block and pipe.input and pipe.input.items[1] then
    local value = reader:for_each("_", pipe.input, block.body, "none")
    reader:set("_", values.UNKNOWN)
    return values.derived(reader.scene, { value })
  end
  local arguments = arguments_of(reader, element.terms, HARMLESS[name])
  local may_move = element.dotted and not setup_scripts.is_file(word)
  if not word or may_move or MAY_CHANGE_ANYTHING[name] or reader.functions[name] then
    reader:lose_track()
    return values.UNKNOWN
  end
  local call = Call.new(reader.scene, reader:setting(output))
  local value, succeeds = run_named(reader, call, word, arguments, pipe)
  for _, term in ipairs(element.terms) do
    if term.kind == "parameter" and SETS_VARIABLE[term.name] then
      reader.variables = {}
    end
  end
  return value, succeeds
end

return commands
