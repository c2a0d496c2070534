-- Turns words into the arguments that a program would get.
local braces = require("shell.bash.braces")
local globs = require("shell.globs")
local state = require("shell.bash.state")
local tables = require("base.tables")

local expansion = {}

local MAX_TRIMMED_BYTES = 256

---The expansion of one command's words.
---@class Expanding
---@field context ShellContext
---@field state ShellState an expansion may set a variable
---@field substituted? Argument the program of its last substitution, if it has had one

---@param value string
---@param trim { operator: string, pattern: string }
---@return string?
local function trimmed(value, trim)
  local matches = #value <= MAX_TRIMMED_BYTES and globs.matcher(trim.pattern)
  if not matches then
    return nil
  end
  local longest, from_start = #trim.operator == 2, trim.operator:find("#")
  for size = longest and #value or 0, longest and 0 or #value, longest and -1 or 1 do
    local cut = from_start and size or #value - size
    local head, tail = value:sub(1, cut), value:sub(cut + 1)
    if matches(from_start and head or tail) then
      return from_start and tail or head
    end
  end
  return value
end

---@param expanding Expanding
---@param part WordPart
---@return Argument?
local function value_of(expanding, part)
  local known = expanding.state
  if part.variable then
    local position = part.variable:find("^%d$") and tonumber(part.variable)
    local value = known.variables[part.variable] ---@type Argument?
    if position and position > 0 and known.arguments then
      value = known.arguments[position]
    end
    if value and part.trim then
      expanding.context.scene:spend(#value // 4)
      return trimmed(value, part.trim)
    end
    return value
  elseif part.commands then
    local call = require("shell.bash.flow").substitute(expanding.context, part, known)
    expanding.substituted = call and call.words and call.words[1] or false
    if part.process then
      return "/dev/fd/63"
    end
    return call and call.prints
  end
  expansion.run(expanding, part.inner or {})
  for _, name in ipairs(part.assigns or {}) do
    expanding.context.scene:spend()
    expanding.state = state.assign(expanding.state, name, nil)
  end
  return part.text
end

---Follows the commands inside a word whose value does not matter.
---@param expanding Expanding
---@param word ShellWord
function expansion.run(expanding, word)
  if type(word) == "table" then
    for _, part in ipairs(word) do
      expanding.context.scene:spend()
      value_of(expanding, part)
    end
  end
end

---A stretch of an argument, and whether its wildcards count.
---@alias Piece { text: Argument, quoted: boolean?, splits: boolean? }

---@param expanding Expanding
---@param parts WordPart[]
---@return Piece[]
local function pieces_of(expanding, parts)
  local pieces = {}
  for index, part in ipairs(parts) do
    local text = part.text or value_of(expanding, part) or false
    expanding.context.scene:spend(1 + #(text or "") // 1024)
    local before, rest
    if index == 1 and part.text and not part.quoted and part.text:find("~", 1, true) then
      before = part.text:match("^[%a_][%w_]*=") or ""
      rest = part.text:match("^~(.*)", #before + 1)
    end
    if rest then
      local is_home = rest:find("^/") or (rest == "" and not parts[2])
      table.insert(pieces, { text = before })
      table.insert(
        pieces,
        { text = is_home and expanding.state.variables.HOME or false, quoted = true }
      )
      text = rest
    end
    table.insert(
      pieces,
      { text = text, quoted = part.quoted, splits = not (part.quoted or part.text) }
    )
  end
  return pieces
end

---@param pieces Piece[]
---@param escape? fun(text: string): string for those that are quoted
---@return Argument
local function joined(pieces, escape)
  local texts = {}
  for index, piece in ipairs(pieces) do
    if not piece.text then
      return false
    end
    texts[index] = escape and piece.quoted and escape(piece.text --[[@as string]]) or piece.text
  end
  return #texts == 1 and texts[1] or table.concat(texts)
end

---@param expanding Expanding
---@param field Piece[]
---@param arguments Argument[] gains what the field stands for
local function add_field(expanding, field, arguments)
  local text, wild, quoted = joined(field), false, false
  for _, piece in ipairs(text and field or {}) do
    quoted = quoted or piece.quoted == true
    if not piece.quoted and piece.text and piece.text:find("[*?[]") then
      wild = true
    end
  end
  local pattern = wild and joined(field, globs.escape)
  local matches = {} ---@type Argument[]
  if pattern and globs.has_wildcard(pattern) then
    local known = expanding.state
    matches = not known.odd_globs and globs.expand(expanding.context.scene, known.cwd, pattern)
      or { false }
  end
  if #matches > 0 then
    tables.extend(arguments, matches)
  elseif text ~= "" or quoted then
    table.insert(arguments, text)
  end
end

---@param expanding Expanding
---@param parts WordPart[]
---@param arguments Argument[] gains what the word stands for
local function add_word(expanding, parts, arguments)
  local field = {}
  for _, piece in ipairs(pieces_of(expanding, parts)) do
    if not (piece.splits and piece.text) then
      table.insert(field, piece)
    elseif expanding.state.odd_splitting then
      table.insert(field, { text = false })
    else
      for text, gap in
        (piece.text --[[@as string]]):gmatch("([^ \t\n]*)([ \t\n]*)")
      do
        expanding.context.scene:spend()
        table.insert(field, { text = text })
        if gap ~= "" then
          add_field(expanding, field, arguments)
          field = {}
        end
      end
    end
  end
  add_field(expanding, field, arguments)
end

---@param known ShellState
---@param word ShellWord
---@return Argument[]? list if the word is `"$@"` or `"${name[@]}"`, and that is known
local function list_in(known, word)
  local part = type(word) == "table" and #word == 1 and word[1]
  if not (part and part.quoted) then
    return nil
  end
  return part.variable == "@" and known.arguments or known.arrays[part.array]
end

---@param expanding Expanding
---@param words ShellWord[]
---@return Argument[] arguments a word that is unknown gives one, though it may stand for any number
function expansion.arguments(expanding, words)
  local scene, arguments = expanding.context.scene, {}
  for _, word in ipairs(words) do
    local given = list_in(expanding.state, word)
    if type(word) == "string" then
      scene:spend(1 + #word // 1024)
      table.insert(arguments, word)
    elseif given then
      scene:spend(#given)
      tables.extend(arguments, given)
    else
      for _, parts in ipairs(braces.expand(scene, word)) do
        add_word(expanding, parts, arguments)
      end
    end
  end
  return arguments
end

---As for an assignment: with no braces, splitting or globs.
---@param expanding Expanding
---@param word ShellWord
---@return Argument
function expansion.text(expanding, word)
  return type(word) == "string" and word or joined(pieces_of(expanding, word --[[@as WordPart[] ]]))
end

return expansion
