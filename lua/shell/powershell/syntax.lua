-- PowerShell's text as a tree. It is read once, from left to right.
local tables = require("base.tables")

---@class PwshNode
---@field kind "text"|"variable"|"group"|"block"|"list"|"member"|"type"|"operator"|"parameter"|"other"
---@field name? string in lower case: of a variable, member, type, operator or parameter
---@field parts? (string|PwshNode)[] of a text
---@field written? string of a parameter, or of a text without quotes or variables
---@field body? PwshStatement[] of a group or a block; a method's arguments; an index
---@field items? PwshNode[] of a list
---@field of? PwshNode whose member it is; the value of `-Name:value`
---@field listed? boolean the group is written `@(…)`
---@field called? boolean the member is a method

---One element of a pipeline: a command and its arguments, or the terms of an expression.
---@class PwshElement
---@field command? PwshNode
---@field dotted? boolean it is run with `.`, in the caller's scope
---@field terms PwshNode[]
---@field streams table<string, true> those that are redirected, to a file or to another
---@field redirections { stream: string, appends: boolean, target: PwshNode }[]

---A pipeline, an assignment or a keyword's clause.
---@class PwshStatement
---@field elements? PwshElement[]
---@field after? "&&"|"||"
---@field background? boolean
---@field targets? PwshNode[] what is assigned to
---@field operator? string such as "=" or "+="
---@field value? PwshStatement
---@field keyword? string
---@field name? string of a function, or of the variable of `foreach`
---@field head? PwshStatement[] what a clause has in parentheses
---@field body? PwshStatement[]

local MAX_MEMBERS = 30
local PIECES_PER_STEP = 3

local CLAUSES =
  tables.set({ "if", "elseif", "else", "for", "foreach", "while", "do", "try", "catch", "finally" })
local DECLARATIONS = tables.set({ "class", "enum", "filter", "trap", "using" })
local JUMPS = tables.set({ "return", "throw", "exit", "break", "continue" })
local ESCAPES =
  { ["0"] = "\0", a = "\a", b = "\b", e = "\27", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
-- PowerShell takes these for the plain marks, so one may begin or end a string.
local TYPOGRAPHIC = { ["'"] = "\226\128[\152-\155]", ['"'] = "\226\128[\156-\158]" }
local ASSIGNS = "^[-+*/%%]?="
local ENDS_ELEMENT = "^[\r\n;|&)}]"

---@class PwshParser
---@field text string
---@field at integer
---@field taken integer pieces so far
---@field scene Scene
local Parser = {}
Parser.__index = Parser

---@param text string
---@param scene Scene
---@return PwshParser
function Parser.new(text, scene)
  return setmetatable({ text = text, at = 1, taken = 0, scene = scene }, Parser)
end

---@param pattern string anchored
---@return boolean
function Parser:sees(pattern)
  return self.text:find(pattern, self.at) ~= nil
end

---@param pattern string anchored
---@return string? taken its capture, if it has one
function Parser:take(pattern)
  local first, last, capture = self.text:find(pattern, self.at)
  if not first then
    return nil
  end
  self.at, self.taken = last + 1, self.taken + 1
  if self.taken % PIECES_PER_STEP == 0 then
    self.scene:spend()
  end
  return capture or self.text:sub(first, last)
end

---@param pattern string anchored
---@return string
function Parser:expect(pattern)
  if not self:sees(pattern) then
    self.scene:give_up()
  end
  return self:take(pattern) --[[@as string]]
end

---@param closer string
---@return string text before it
function Parser:up_to(closer)
  local first, last = self.text:find(closer, self.at, true)
  if not first then
    self.scene:give_up()
  end
  local passed = self.text:sub(self.at, first - 1)
  self.at = last + 1
  return passed
end

---Passes blanks and comments.
---@param lines? boolean and line ends
function Parser:skip(lines)
  repeat
    self:take(lines and "^%s+" or "^[ \t\f\v]+")
    local passed = self:take("^`\r?\n") or self:take("^#[^\r\n]*")
  until not (passed or self:take("^<#") and self:up_to("#>"))
end

---@return boolean
function Parser:ended()
  return self.at > #self.text or self:sees(ENDS_ELEMENT)
end

---@param closer string a pattern
---@param keyed? boolean each statement follows a key, as in a hashtable
---@return PwshStatement[]
function Parser:statements(closer, keyed)
  local statements = {}
  while true do
    self:skip(true)
    if self:take(closer) then
      return statements
    elseif not self:take("^;") then
      if keyed then
        self:take("^[%w_.-]+[ \t]*=%s*")
      end
      self:chain(statements)
    end
  end
end

---@return PwshNode? # a variable or a subexpression
function Parser:dollar()
  if self:take("^%$%(") then
    return { kind = "group", body = self:statements("^%)") }
  end
  local name = self:take("^%${") and self:up_to("}")
    or self:take("^%$([%a]+:[%w_]+)")
    or self:take("^%$([%w_\128-\255]+)")
    or self:take("^%$([$?^])")
  return name and { kind = "variable", name = name:lower() }
end

---One backtick escape, variable or subexpression, or else one character.
---@return string|PwshNode
function Parser:special()
  local escaped = self:take("^`(.)")
  if escaped == "u" and self:sees("^{") then
    return { kind = "other" }
  end
  return escaped and (ESCAPES[escaped] or escaped) or self:dollar() or self:expect("^.")
end

---@param parts (string|PwshNode)[] added to
function Parser:quoted(parts)
  local quote = self:expect("^['\"]")
  local plain = quote == "'" and "^[^']+" or '^[^"`$]+'
  while self:sees("^" .. quote:rep(2)) or not self:take("^" .. quote) do
    local run = self:take(plain)
    if run and run:find(TYPOGRAPHIC[quote]) then
      self.scene:give_up()
    end
    table.insert(parts, run or self:take("^" .. quote:rep(2)) and quote or self:special())
  end
end

---@param quote string
---@return PwshNode
function Parser:here_string(quote)
  local content = self:take("^" .. quote .. "@") and "" or self:up_to("\n" .. quote .. "@")
  content = content:sub(-1) == "\r" and content:sub(1, -2) or content
  if quote == "'" then
    return { kind = "text", parts = { content } }
  end
  local parts, inner = {}, Parser.new(content, self.scene)
  while inner.at <= #content do
    table.insert(parts, inner:take("^[^`$]+") or inner:special())
  end
  return { kind = "text", parts = parts }
end

---An argument without quotes around it, though it may have some inside.
---@return PwshNode
function Parser:bare()
  local parts, start = {}, self.at
  while self.at <= #self.text and not self:sees("^[%s;|&(){},]") and not self:sees("^`\r?\n") do
    if self:sees("^['\"]") then
      self:quoted(parts)
    else
      table.insert(parts, self:take("^[^%s;|&(){},'\"`$]+") or self:special())
    end
  end
  if self.at == start then
    self.scene:give_up()
  end
  local written = self.text:sub(start, self.at - 1)
  if written:find("^\226\128[\147-\158]") then
    self.scene:give_up() -- a typographic dash or quote
  end
  return { kind = "text", parts = parts, written = not written:find("['\"`$]") and written or nil }
end

---@param node PwshNode
---@return PwshNode # with the members, calls and indexes that follow it
function Parser:members(node)
  for count = 1, math.huge do
    if count > MAX_MEMBERS then
      self.scene:give_up()
    end
    local name = self:take("^%??%.([%a_][%w_]*)") or self:take("^::([%w_]+)")
    if name then
      node = { kind = "member", of = node, name = name:lower(), called = self:sees("^[({]") }
      if node.called then
        node.body = self:statements(self:take("^.") == "(" and "^%)" or "^}")
      end
    elseif node.kind ~= "type" and self:take("^%[") then
      node = { kind = "member", of = node, body = self:statements("^%]") }
    else
      break
    end
  end
  return node
end

---A value that is written alike as an argument and in an expression.
---@return PwshNode?
function Parser:value()
  local node
  local quote = self:take("^@(['\"])[ \t]*\r?\n")
  if quote then
    node = self:here_string(quote)
  elseif self:sees("^['\"]") then
    node = { kind = "text", parts = {} }
    self:quoted(node.parts)
  elseif self:sees("^@?%(") then
    node = { kind = "group", listed = self:take("^@?%(") == "@(" }
    node.body = self:statements("^%)")
  elseif self:take("^@{") then
    node = { kind = "other", body = self:statements("^}", true) }
  elseif self:take("^{") then
    node = { kind = "block", body = self:statements("^}") }
  else
    node = self:dollar()
  end
  return node and self:members(node)
end

---@return PwshNode
function Parser:argument()
  if self:take("^@[%w_]+") then
    return { kind = "parameter" } -- splatting: any parameters at all
  end
  local node = self:value()
  if not node then
    return self:bare()
  elseif node.kind == "variable" and not self:ended() and not self:sees("^[%s,({>`]") then
    return { kind = "text", parts = tables.extend({ node }, assert(self:bare().parts)) }
  end
  return node
end

---@return PwshNode
function Parser:operand()
  if self:take("^%[") then
    local name = self:expect("^[%w_.+ ]+"):lower()
    self:take("^%[[%w_.,%s]*%]")
    self:expect("^%]")
    return self:members({ kind = "type", name = name:gsub("^system%.", "") })
  end
  local operator = self:take("^%-%a+")
    or self:take("^%.%.")
    or self:take("^%+%+?")
    or self:take("^%-%-?")
    or self:take("^[*/%%!?:]")
  if operator then
    return { kind = "operator", name = operator:lower() }
  elseif self:take("^%d+%.%d%w*") or self:take("^%d%w*") then
    return { kind = "other" }
  end
  local value = self:value()
  if not value then
    self.scene:give_up()
  end
  return value --[[@as PwshNode]]
end

---@param item fun(parser: PwshParser): PwshNode
---@return PwshNode # one item, or a list of those that commas join
function Parser:list(item)
  local items = { item(self) }
  self:skip()
  while self:take("^,") do
    self:skip(true)
    table.insert(items, item(self))
    self:skip()
  end
  return items[2] and { kind = "list", items = items } or items[1]
end

---@return PwshNode
function Parser:parameter_or_argument()
  local start = self.at
  local name = self:take("^%-([%a_?][%w_-]*)")
  if name and self:take("^:") then
    local written = self.text:sub(start, self.at - 1)
    self:skip()
    return {
      kind = "parameter",
      name = name:lower(),
      written = written,
      of = self:list(self.argument),
    }
  elseif name and (self:ended() or self:sees("^[%s({]")) then
    return { kind = "parameter", name = name:lower(), written = "-" .. name }
  end
  self.at = start
  if self:take("^%-%-%%[^\r\n|]*") then
    return { kind = "other" } -- the rest goes to the program in cmd.exe's manner
  end
  return self:list(self.argument)
end

---@param element PwshElement
---@return boolean found
function Parser:redirection(element)
  local merged = self:take("^[%d*]>&1")
  local sign = merged or self:take("^[%d*]?>>?")
  if not sign then
    return false
  end
  local stream = sign:match("^[%d*]") or "1"
  if element.streams[stream] then
    self.scene:give_up() -- redirected twice, which is a syntax error
  end
  element.streams[stream] = true
  if not merged then
    self:skip()
    local appends = sign:find(">>") ~= nil
    table.insert(
      element.redirections,
      { stream = stream, appends = appends, target = self:argument() }
    )
  end
  return true
end

---@return boolean
function Parser:sees_expression()
  return self:sees("^[$'\"(@{[!+,-]")
    or self:sees("^%d+%f[^%w_\\]") and not self:sees("^%d+[./-]%a")
end

---@return PwshElement
function Parser:element()
  local element = { terms = {}, redirections = {}, streams = {} }
  local call = self:take("^&") or self:take("^(%.)%f[%s{'\"$(]")
  if call or not self:sees_expression() then
    self:skip()
    element.command, element.dotted = self:argument(), call == "."
  elseif self:take("^,") then
    element.terms[1] = { kind = "operator", name = "," }
  end
  self:skip()
  while not self:ended() do
    if not element.command and (self:sees("^%]") or self:sees(ASSIGNS)) then
      break
    elseif self:sees("^<") then
      self.scene:give_up() -- reserved, so nothing at all would run
    elseif not self:redirection(element) then
      local term = element.command and self:parameter_or_argument() or self:list(self.operand)
      table.insert(element.terms, term)
      self:skip(term.kind == "operator" and term.name ~= "++" and term.name ~= "--")
    end
    self:skip()
  end
  if not (element.command or element.terms[1]) then
    self.scene:give_up()
  end
  return element
end

---@param keyword string
---@return PwshStatement
function Parser:clause(keyword)
  local clause = { keyword = keyword }
  self:skip(true)
  if keyword == "function" then
    clause.name = self:expect("^[%w_:-]+"):lower()
  elseif keyword == "catch" then
    self:take("^%[[%w_.,%s%[%]]*")
  end
  self:skip(true)
  if self:take("^%(") then
    if keyword == "foreach" then
      clause.name = self:expect("^%s*%$([%w_]+)%s+[iI][nN]%f[%W]"):lower()
    end
    clause.head = self:statements("^%)")
    self:skip(true)
  end
  if keyword == "foreach" and not clause.head then
    self.scene:give_up()
  end
  self:expect("^{")
  clause.body = self:statements("^}")
  if keyword == "do" then
    self:expect("^%s*%a+%s*%(")
    clause.head = self:statements("^%)")
  end
  return clause
end

---@return PwshStatement
function Parser:pipeline()
  local first = self:element()
  local operator = not first.command and self:take(ASSIGNS)
  if operator then
    self:skip(true)
    return { targets = first.terms, operator = operator, value = self:statement() }
  end
  local elements = { first }
  while not self:sees("^||") and (self:take("^|") or self:take("^\r?\n[ \t]*|")) do
    self:skip(true)
    table.insert(elements, self:element())
  end
  return { elements = elements, background = not self:sees("^&&") and self:take("^&") ~= nil }
end

---@return PwshStatement
function Parser:statement()
  self.scene:descend()
  local word = (self.text:match("^%a+%f[%s({;})\0]", self.at) or ""):lower()
  local statement
  if CLAUSES[word] or word == "function" then
    self.at = self.at + #word
    statement = self:clause(word)
  elseif word == "param" then
    self:expect("^%a+%s*%b()")
    statement = { keyword = word }
  elseif DECLARATIONS[word] then
    self.scene:give_up()
  elseif JUMPS[word] then
    self.at = self.at + #word
    self:skip()
    statement = { keyword = word, value = not self:ended() and self:pipeline() or nil }
  else
    statement = self:pipeline()
  end
  self.scene:ascend()
  return statement
end

---@param statements PwshStatement[] added to
function Parser:chain(statements)
  local after
  repeat
    self:skip(true)
    local statement = self:statement()
    statement.after = after
    table.insert(statements, statement)
    after = self:take("^&&") or self:take("^||")
  until not after
end

---Gives up if any part cannot be read: after a syntax error, PowerShell runs none of the text.
---@param text string
---@param scene Scene
---@return PwshStatement[]
return function(text, scene)
  return Parser.new(text, scene):statements("^$")
end
