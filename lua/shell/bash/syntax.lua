-- The grammar of bash. At a syntax error it gives up.
local heredocs = require("shell.bash.heredocs")
local tables = require("base.tables")
local words = require("shell.bash.words")

local syntax = {}

local CLOSERS = tables.set({ "then", "elif", "else", "fi", "do", "done", "esac", "}" })
local REDIRECTIONS =
  tables.set({ "<", "<<", "<<-", "<<<", "<>", "<&", ">", ">>", ">|", ">&", "&>", "&>>" })
local REDIRECTION_STARTS = {}
for character in ("<>&{0123456789"):gmatch(".") do
  REDIRECTION_STARTS[character] = true
end
local COMMAND_ENDS = tables.set({ "", "\n", ";", "|", ")" })

---Passes blanks, continuations and a comment.
---@param source ShellSource
---@return string character the next; "" at the end
local function peek(source)
  if source.peeked_at == source.at then
    return source.peeked --[[@as string]]
  end
  local text = source.text
  local at, character = text:match("^[ \t]*()(.?)", source.at)
  while character == "\\" and text:sub(at + 1, at + 1) == "\n" do
    source.scene:spend()
    at, character = text:match("^[ \t]*()(.?)", at + 2)
  end
  if character == "#" then
    source.scene:spend()
    at = text:find("\n", at, true) or #text + 1
    character = text:sub(at, at)
  end
  source.at = at or #text + 1
  source.peeked_at, source.peeked = source.at, character or ""
  return source.peeked
end

---@param source ShellSource
---@return string character the next
local function skip_lines(source)
  local character = peek(source)
  while character == "\n" do
    source.at = source.at + 1
    heredocs.read_pending(source)
    source.at = source.text:match("^\n*()", source.at) or source.at
    character = peek(source)
  end
  return character
end

---@param source ShellSource
---@param pattern string anchored
---@return string? taken
local function take(source, pattern)
  peek(source)
  local taken = source.text:match(pattern, source.at)
  source.at = source.at + #(taken or "")
  return taken
end

---@param source ShellSource
---@return string? word the next, if it is spelt as a reserved word is
local function reserved(source)
  peek(source)
  return source.text:match("^[%l{}![%]]+%f[ \t\n;&|()<>\0]", source.at)
end

---@param source ShellSource
---@param word string
---@return boolean taken
local function take_reserved(source, word)
  local found = reserved(source) == word
  source.at = source.at + (found and #word or 0)
  return found
end

---@generic T
---@param source ShellSource
---@param found T?
---@return T
local function need(source, found)
  if not found then
    source.scene:give_up()
  end
  return found
end

---@param source ShellSource
---@return ShellWord?
local function word(source)
  peek(source)
  return words.read(source)
end

---@param source ShellSource after `peek`
---@return ShellRedirection?
local function redirection(source)
  local text = source.text
  local descriptor = text:match("^%d+%f[<>]", source.at) or text:match("^{[%w_]+}%f[<>]", source.at)
  local at = source.at + #(descriptor or "")
  local operator = text:match("^[<>&][<>&|]?[<>-]?", at)
  while operator and not REDIRECTIONS[operator] do
    operator = #operator > 1 and operator:sub(1, -2) or nil
  end
  if not operator or text:find("^[<>]%(", at) then
    return nil
  end
  source.at = at + #operator
  local found =
    { descriptor = descriptor, operator = operator, target = need(source, word(source)) }
  if operator == "<<" or operator == "<<-" then
    table.insert(source.pending, found)
  end
  return found
end

local list, command

---@param source ShellSource
---@param closer string
---@return ShellChain[]
local function list_until(source, closer)
  local body = list(source)
  need(source, body[1] and take_reserved(source, closer))
  return body
end

---@param source ShellSource just after the opening parenthesis
---@return ShellWord[]
local function array(source)
  local elements = {}
  while skip_lines(source) ~= ")" do
    table.insert(elements, need(source, word(source)))
  end
  source.at = source.at + 1
  return elements
end

---@param source ShellSource after `peek`
---@return ShellAssignment?
local function assignment(source)
  local name, after = source.text:match("^([%a_][%w_]*)()", source.at)
  local index = name and source.text:match("^%[[^%[%]\n]*%]", after) or ""
  local operator = name and source.text:match("^%+?=", after + #index)
  if not operator then
    return nil
  end
  source.at = after + #index + #operator
  if index == "" and source.text:find("^%(", source.at) then
    source.at = source.at + 1
    return { name = name, elements = array(source), appends = operator == "+=" }
  end
  local value = words.read(source) or ""
  if index ~= "" then
    value = {
      { inner = words.substitutions_in(source, index) },
      { inner = type(value) == "table" and value or {} },
    }
  end
  source.scene:spend()
  return { name = name, value = value, appends = operator == "+=" }
end

---@param source ShellSource after the name, and any parentheses
---@param name ShellWord?
---@return ShellCommand
local function function_body(source, name)
  need(source, type(name) == "string")
  skip_lines(source)
  return {
    kind = "function",
    name = name --[[@as string]],
    stages = { command(source) },
  }
end

syntax.DECLARING = tables.set({ "declare", "export", "local", "readonly", "typeset" })

---@param source ShellSource
---@return ShellCommand
local function simple(source)
  local node = { kind = "simple", assignments = {}, words = {} }
  local start = source.at
  while true do
    local character = peek(source)
    if character == "(" and #node.words == 1 and take(source, "^%([ \t]*%)") then
      return function_body(source, node.words[1])
    elseif COMMAND_ENDS[character] or source.text:sub(source.at, source.at + 1) == "&&" then
      break
    end
    local redirected = REDIRECTION_STARTS[character] and redirection(source)
    local assigned = not redirected
      and (not node.words[1] or syntax.DECLARING[node.words[1]])
      and assignment(source)
    local found = not (redirected or assigned) and words.read(source)
    if redirected then
      node.redirections = node.redirections or {}
      table.insert(node.redirections, redirected)
    elseif assigned or found then
      table.insert(assigned and node.assignments or node.words, assigned or found)
    else
      break
    end
  end
  need(source, source.at > start)
  return node
end

---Each is called just after its reserved word.
---@type table<string, fun(source: ShellSource): ShellCommand>
local COMPOUNDS = {}

COMPOUNDS["{"] = function(source)
  return { kind = "group", body = list_until(source, "}") }
end

COMPOUNDS["if"] = function(source)
  local branches = {}
  repeat
    local condition = list_until(source, "then")
    table.insert(branches, { condition = condition, body = list(source) })
  until not take_reserved(source, "elif")
  if take_reserved(source, "else") then
    table.insert(branches, { body = list(source) })
  end
  need(source, take_reserved(source, "fi"))
  return { kind = "if", branches = branches }
end

COMPOUNDS["while"] = function(source)
  local condition = list_until(source, "do")
  return { kind = "while", condition = condition, body = list_until(source, "done") }
end

COMPOUNDS["until"] = function(source)
  return tables.merge(COMPOUNDS["while"](source), { negated = true })
end

COMPOUNDS["for"] = function(source)
  local node = { kind = "for", words = { { { variable = "@", quoted = true } } } }
  if peek(source) == "(" then
    local header = { kind = "test", words = { { need(source, words.arithmetic(source)) } } }
    node = { kind = "while", condition = { { commands = { header }, operators = {} } } }
  else
    node.name = need(source, take(source, "^[%a_][%w_]*"))
    skip_lines(source)
    if take_reserved(source, "in") then
      node.words = {}
      for each in word, source do
        table.insert(node.words, each)
      end
    end
  end
  take(source, "^;")
  skip_lines(source)
  need(source, take_reserved(source, "do"))
  node.body = list_until(source, "done")
  return node
end

COMPOUNDS["case"] = function(source)
  local node = { kind = "case", words = { need(source, word(source)) }, branches = {} }
  skip_lines(source)
  need(source, take_reserved(source, "in"))
  while skip_lines(source) and not take_reserved(source, "esac") do
    take(source, "^%(")
    repeat
      table.insert(node.words, need(source, word(source)))
    until not take(source, "^|")
    need(source, take(source, "^%)"))
    local body = list(source)
    local ending = take(source, "^;;?&")
      or take(source, "^;;")
      or need(source, reserved(source) == "esac" and ";;")
    table.insert(node.branches, { body = body, falls_through = ending ~= ";;" })
  end
  return node
end

COMPOUNDS["[["] = function(source)
  local node = { kind = "test", words = {}, plain = true }
  while skip_lines(source) and not take_reserved(source, "]]") do
    source.scene:spend()
    local found = words.read(source)
    node.words[#node.words + 1] = found
    need(source, found or take(source, "^[()<>|&]"))
    node.plain = node.plain and found ~= nil
  end
  return node
end

COMPOUNDS["coproc"] = function(source)
  take(source, "^[%w_]+[ \t]+%f[{(]")
  local running = { commands = { command(source) }, operators = {}, background = true }
  return { kind = "group", body = { running } }
end

COMPOUNDS["function"] = function(source)
  local name = take(source, "^[%w_:.-]+")
  take(source, "^%([ \t]*%)")
  return function_body(source, name)
end

---@param source ShellSource at "("
---@return ShellCommand
local function parenthesised(source)
  local sum = source.text:find("^%(%(", source.at) and words.arithmetic(source)
  if sum then
    return { kind = "test", words = { { sum } } }
  end
  source.at = source.at + 1
  local body = list(source)
  need(source, body[1] and take(source, "^%)"))
  return { kind = "subshell", body = body }
end

---@param source ShellSource
---@return ShellCommand
function command(source)
  local opener = reserved(source)
  need(source, not CLOSERS[opener] and opener ~= "select")
  source.scene:descend()
  local node
  if COMPOUNDS[opener] then
    source.at = source.at + #opener
    node = COMPOUNDS[opener](source)
  elseif peek(source) == "(" then
    node = parenthesised(source)
  else
    node = simple(source)
  end
  while node.kind ~= "simple" and peek(source) do
    local found = redirection(source)
    if not found then
      break
    end
    node.redirections = node.redirections or {}
    table.insert(node.redirections, found)
  end
  source.scene:ascend()
  return node
end

---@param source ShellSource
---@return ShellCommand
local function pipeline(source)
  local negated, prefix = false, reserved(source)
  while prefix == "!" or prefix == "time" do
    source.scene:spend()
    source.at = source.at + #prefix
    negated = negated ~= (prefix == "!")
    take(source, "^%-p ")
    prefix = reserved(source)
  end
  local stages = { command(source) }
  while peek(source) == "|" and not source.text:find("^||", source.at) do
    take(source, "^|&?")
    skip_lines(source)
    table.insert(stages, command(source))
  end
  return (negated or stages[2]) and { kind = "pipeline", stages = stages, negated = negated }
    or stages[1]
end

---Takes the ";" or "&" that ends it too.
---@param source ShellSource
---@return ShellChain chain, boolean separated another may follow
local function chain(source)
  local node = { commands = { pipeline(source) }, operators = {} }
  while true do
    local character = peek(source)
    local pair = source.text:sub(source.at, source.at + 1)
    if pair ~= "&&" and pair ~= "||" then
      local separated = character == "&" or (character == ";" and pair ~= ";;" and pair ~= ";&")
      source.at = source.at + (separated and 1 or 0)
      node.background = character == "&"
      return node, separated or character == "\n"
    end
    source.at = source.at + 2
    skip_lines(source)
    table.insert(node.commands, pipeline(source))
    node.operators[#node.commands] = pair
  end
end

---@param source ShellSource
---@return ShellChain[]
function list(source)
  local chains, separated = {}, true
  while separated do
    local character = skip_lines(source)
    if character == "" or character == ")" or character == ";" or CLOSERS[reserved(source)] then
      break
    end
    chains[#chains + 1], separated = chain(source)
  end
  return chains
end

---@param source ShellSource just after the opening parenthesis
---@return ShellChain[]
function syntax.substitution(source)
  local pending, substituting = source.pending, source.substituting
  source.pending, source.substituting = {}, true
  local body = list(source)
  need(source, take(source, "^%)") and not source.pending[1])
  source.pending, source.substituting = pending, substituting
  return body
end

---@param source ShellSource
---@return ShellChain[]
function syntax.script(source)
  local body = list(source)
  need(source, peek(source) == "")
  return body
end

---Bash runs each line before it reads the next, so those before a syntax error take effect.
---@param source ShellSource
---@return ShellChain[]? line nil at the end
function syntax.next_line(source)
  if skip_lines(source) == "" then
    return nil
  end
  local chains = {}
  repeat
    local node, separated = chain(source)
    local character = peek(source)
    need(source, separated or character == "")
    table.insert(chains, node)
  until character == "" or character == "\n"
  skip_lines(source)
  return chains
end

return syntax
