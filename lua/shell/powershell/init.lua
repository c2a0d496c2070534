-- Reads PowerShell's statements in order, following its location and its literal variables.
local Call = require("shell.call")
local commands = require("shell.powershell.commands")
local expressions = require("shell.powershell.expressions")
local names = require("shell.powershell.names")
local parse = require("shell.powershell.syntax")
local paths = require("shell.powershell.paths")
local values = require("shell.powershell.values")

local powershell = {}

local LOOPS = names.set("do for foreach while")
local CHANGES_EVERY_CMDLET = names.set("psdefaultparametervalues whatifpreference")

---@alias PwshOutput "whole"|"partial"|"none"

---@class PwshPushed
---@field cwd? string
---@field below? PwshPushed

---@class PwshReader
---@field scene Scene
---@field start? string the folder in which PowerShell started
---@field cwd? string
---@field pushed? PwshPushed
---@field variables table<string, PwshValue?>
---@field assigned { name: string, was_known: boolean }[] in the order of the text
---@field functions table<string, true> those that the text defines
---@field conditional? boolean what is being read may not run
---@field branch_taken? boolean the last `if` was sure to hold
---@field may_have_left? boolean an `exit` or its like has been passed
---@field background? boolean
local Reader = {}
Reader.__index = Reader

---@param output PwshOutput
---@return CallSetting
function Reader:setting(output)
  return {
    cwd = self.cwd,
    output = output,
    conditional = self.conditional or self.may_have_left,
    background = self.background,
  }
end

---After code that was not read, and that may have changed anything.
function Reader:lose_track()
  self.scene.reading.unknown = true
  self.cwd, self.pushed, self.variables = nil, nil, {}
end

---Begins a stretch that may or may not run.
---@return fun(): boolean finish forgets what it changed, and says whether any of that was known before
function Reader:branch()
  local cwd, pushed, conditional = self.cwd, self.pushed, self.conditional
  local first = #self.assigned + 1
  self.conditional = true
  return function()
    local lost = self.cwd ~= cwd
    self.conditional = conditional
    if lost or self.pushed ~= pushed then
      self.cwd, self.pushed = not lost and cwd or nil, nil
    end
    self.scene:spend((#self.assigned - first + 1) // 8)
    for at = first, #self.assigned do
      local change = self.assigned[at]
      lost = lost or change.was_known
      self.variables[change.name] = values.derived(self.scene, { self.variables[change.name] })
    end
    return lost
  end
end

---@param body PwshStatement[]
---@param output PwshOutput
---@return PwshValue
---@return boolean changed what was known before
function Reader:maybe(body, output)
  local finish = self:branch()
  local value = self:statements(body, output)
  return values.derived(self.scene, { value }), finish()
end

---Only the first round is read. The later ones are unknown if they start from something else.
---@param body PwshStatement[]
---@param output? PwshOutput
---@return PwshValue
function Reader:repeated(body, output)
  local value, changed = self:maybe(body, output or "none")
  self.scene.reading.unknown = self.scene.reading.unknown or changed
  return value
end

---@param body PwshStatement[]
---@return PwshValue
function Reader:capture(body)
  return self:statements(body, "none")
end

---@param name string
---@param value PwshValue
function Reader:set(name, value)
  local scope, plain = name:match("^(%a+):(.*)")
  name = scope and scope ~= "env" and plain or name
  if CHANGES_EVERY_CMDLET[name] then
    self.scene:give_up()
  end
  local before = self.variables[name]
  table.insert(
    self.assigned,
    { name = name, was_known = before ~= nil and before.items[1] ~= false }
  )
  self.variables[name] = { items = value.items, sources = value.sources, listed = value.listed }
end

---@param node PwshNode
---@return PwshNode # such as `$a` in `$a.b[0]`
local function owner_of(node)
  return node.of and owner_of(node.of) or node
end

---@param statement PwshStatement
function Reader:assign(statement)
  local targets, source = assert(statement.targets), assert(statement.value)
  local terms = source.elements and not source.elements[1].command and source.elements[1].terms
  local only_a_block = terms and #terms == 1 and terms[1].kind == "block" and not source.elements[2]
  local value = only_a_block and values.UNKNOWN or self:statement(source, "none")
  local last = targets[#targets]
  local plain = statement.operator == "=" and last.kind == "variable"
  if plain and (#targets == 1 or (#targets == 2 and targets[1].name == "string")) then
    return self:set(last.name, value)
  end
  for _, place in ipairs(last.items or { last }) do
    expressions.value(self, place)
    local target = owner_of(place)
    if target.kind == "variable" then
      self:set(target.name, values.derived(self.scene, { value, self.variables[target.name] }))
    elseif target.name == "environment" then
      self.start = nil -- it may be `CurrentDirectory`
    end
  end
end

---PowerShell opens these files before it evaluates anything else of the element.
---@param element PwshElement
---@return boolean diverted its output goes elsewhere
function Reader:redirect(element)
  local diverted = false
  for _, redirection in ipairs(element.redirections) do
    local target = expressions.value(self, redirection.target)
    local call = Call.new(self.scene, self:setting("none"))
    if #target.items > 0 then
      local word = paths.single(call, values.text(target) or false)
      if word ~= nil then
        call:add(redirection.appends and "append" or "overwrite", word)
      end
    end
    diverted = diverted or redirection.stream == "1" or redirection.stream == "*"
  end
  return diverted
end

---@param elements PwshElement[]
---@param output PwshOutput
---@return PwshValue
---@return boolean? succeeds if that is known
function Reader:pipeline(elements, output)
  local value, succeeds
  local piped = output == "none" and "none" or "partial"
  for at, element in ipairs(elements) do
    local diverted = self:redirect(element)
    if element.command then
      local pipe = { input = value, streaming = at > 1 and elements[1].command ~= nil }
      local shown = diverted and "none" or at < #elements and piped or output
      value, succeeds = commands.run(self, element, pipe, shown)
    else
      value = expressions.terms(self, element.terms)
    end
    value = not diverted and value or values.NOTHING
  end
  local call = Call.new(self.scene, self:setting(output))
  for _, source in ipairs(output ~= "none" and value.sources or {}) do
    call:read(source, not value.whole, value.first_lines)
  end
  return value, succeeds
end

---@param name string of the variable
---@param list PwshValue
---@param body PwshStatement[]
---@param output PwshOutput
---@return PwshValue
function Reader:for_each(name, list, body, output)
  local results = {}
  for at, item in ipairs(list.items) do
    self:set(name, { items = { item }, sources = list.sources })
    results[at] = (item and self.statements or self.repeated)(self, body, output)
  end
  return values.join(self.scene, results)
end

---@param clause PwshStatement an `if`
---@param output PwshOutput
---@return PwshValue
function Reader:first_branch(clause, output)
  local truth = self:capture(clause.head or {}).truth
  local value = truth == false and values.NOTHING or self:maybe(clause.body, output)
  self.branch_taken = truth
  return value
end

---@param clause PwshStatement
---@param output PwshOutput
---@return PwshValue
function Reader:clause(clause, output)
  local keyword, body = clause.keyword, assert(clause.body)
  if keyword == "function" then
    self.functions[clause.name] = true
    return values.NOTHING
  elseif keyword == "try" or keyword == "finally" then
    return self:statements(body, output)
  end
  self.scene.reading.waits = self.scene.reading.waits or LOOPS[keyword]
  if keyword == "foreach" then
    return self:for_each(clause.name, self:capture(clause.head), body, output)
  elseif keyword == "if" then
    return self:first_branch(clause, output)
  elseif self.branch_taken and (keyword == "elseif" or keyword == "else") then
    return values.NOTHING
  end
  self.scene.unsettled = self.scene.unsettled or LOOPS[keyword] -- it may be waiting for a file
  self:repeated(clause.head or {})
  local value = (LOOPS[keyword] and self.repeated or self.maybe)(self, body, output)
  self.branch_taken = nil -- that was an `if` inside it
  return value
end

---@param statement PwshStatement
---@param output PwshOutput
---@return PwshValue
---@return boolean? succeeds if that is known
function Reader:statement(statement, output)
  self.scene:spend()
  if statement.targets then
    self:assign(statement)
    return values.NOTHING
  elseif statement.body then
    return self:clause(statement, output)
  elseif statement.keyword == "param" then
    self.scene:give_up() -- the caller's arguments are not followed
  elseif statement.keyword then
    local value = statement.value and self:statement(statement.value, output)
    self.may_have_left = true
    return value or values.NOTHING
  elseif not statement.background then
    return self:pipeline(statement.elements, output)
  end
  local finish, background = self:branch(), self.background
  self.background = true
  self:pipeline(statement.elements, "none")
  self.background = background
  finish()
  return values.UNKNOWN
end

---@param statements PwshStatement[]
---@param output PwshOutput
---@return PwshValue
function Reader:statements(statements, output)
  local results, succeeds, finish = {}, nil, nil
  for _, statement in ipairs(statements) do
    if finish and statement.after ~= "&&" then
      finish()
      finish = nil
    end
    local wanted = statement.after == "&&"
    if statement.after and succeeds == nil then
      finish = finish or self:branch()
    end
    if not statement.after or succeeds == nil or succeeds == wanted then
      local value, outcome = self:statement(statement, output)
      table.insert(results, finish and values.derived(self.scene, { value }) or value)
      succeeds = outcome
      if finish then
        succeeds = nil
      elseif statement.keyword and not statement.body then
        break
      end
    end
  end
  if finish then
    finish()
  end
  return values.join(self.scene, results)
end

---@param command string
---@param scene Scene
---@param caller? CallSetting of the command that starts this PowerShell
function powershell.read(command, scene, caller)
  caller = caller or { cwd = scene.options.cwd, output = "whole" }
  local reader = setmetatable({
    scene = scene,
    start = caller.cwd,
    cwd = caller.cwd,
    variables = {},
    assigned = {},
    functions = {},
    conditional = caller.conditional,
    background = caller.background,
  }, Reader)
  reader:statements(parse(command, scene), caller.output)
end

return powershell
