-- Reads one word, with its quotes and substitutions, into parts.
local words = {}

local ESCAPES =
  { a = "\a", b = "\b", e = "\27", E = "\27", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
for mark in ("\\'\"?"):gmatch(".") do
  ESCAPES[mark] = mark
end

---What ends a run of plain text.
local STOPS = { bare = "[ \t\n;&|()<>'\"\\$`]", quoted = '["\\$`]', braced = "[}'\"\\$`]" }

---@param source ShellSource
---@param text string
---@return ShellSource
local function inner_source(source, text)
  source.scene:spend(#text // 1024)
  return { scene = source.scene, text = text, at = 1, pending = {} }
end

---@param source ShellSource just after the opening parenthesis
---@return ShellChain[]
local function substitution(source)
  return require("shell.bash.syntax").substitution(source)
end

---@param source ShellSource just after `$'`
---@return WordPart
local function c_string(source)
  local text, pieces, known = source.text, {}, true
  while true do
    source.scene:spend()
    local stop = text:find("['\\]", source.at) or source.scene:give_up() --[[@as integer]]
    table.insert(pieces, text:sub(source.at, stop - 1))
    source.at = stop + 1
    if text:sub(stop, stop) == "'" then
      return { text = known and table.concat(pieces) or nil, quoted = true }
    end
    local hex, octal = text:match("^x%x%x?", source.at), text:match("^[0-7][0-7]?[0-7]?", source.at)
    local code = hex and tonumber(hex:sub(2), 16) or octal and tonumber(octal, 8)
    local escape = hex or octal or text:sub(source.at, source.at)
    known = known and not escape:find("^[uUc]") and (not code or (code > 0 and code < 256))
    table.insert(pieces, code and string.char(code % 256) or ESCAPES[escape] or "\\" .. escape)
    source.at = source.at + #escape
  end
end

---@param source ShellSource just after the opening one
---@param quoted boolean
---@return WordPart
local function backquotes(source, quoted)
  local text, stop = source.text, source.at - 2
  repeat
    source.scene:spend()
    stop = text:find("[`\\]", stop + 2) or source.scene:give_up() --[[@as integer]]
  until text:sub(stop, stop) == "`"
  local script = text:sub(source.at, stop - 1):gsub(quoted and '\\([$`\\"])' or "\\([$`\\])", "%1")
  source.at = stop + 1
  -- Bash parses it only when it comes to run it, so an error in it spoils nothing else.
  local part = { quoted = quoted }
  source.scene:attempt(function()
    part.commands = require("shell.bash.syntax").script(inner_source(source, script))
  end)
  return part
end

---@param source ShellSource at "(("
---@return WordPart? part nil if they open two subshells instead
function words.arithmetic(source)
  local inside = source.text:match("^%b()", source.at + 1) or source.scene:give_up() --[[@as string]]
  local after = source.at + 1 + #inside
  source.scene:spend(#inside // 16)
  if source.text:sub(after, after) ~= ")" then
    return nil
  end
  source.at = after + 1
  local assigns = {}
  if inside:find("=", 1, true) or inside:find("++", 1, true) or inside:find("--", 1, true) then
    for name in inside:gmatch("[%a_][%w_]*") do
      table.insert(assigns, name)
    end
  end
  return { inner = words.substitutions_in(source, inside), assigns = assigns }
end

local read_parts

---@param source ShellSource just after "${"
---@param quoted boolean
---@return WordPart
local function parameter(source, quoted)
  local text = source.text
  local name, after = text:match("^([%w_@]*)()", source.at)
  local operator, pattern, finish = text:match("^([#%%][#%%]?)([%w_.*?/,:=+-]+)}()", after)
  if name ~= "" and text:sub(after, after) == "}" then
    source.at = after + 1
    return { variable = name, quoted = quoted }
  elseif name ~= "" and name ~= "@" and operator and operator:sub(1, 1) == operator:sub(-1) then
    source.at = finish
    return { variable = name, quoted = quoted, trim = { operator = operator, pattern = pattern } }
  end
  local required = name ~= "" and text:match("^:?%?[%w ]*}()", after)
  if required then
    source.at = required
    return { variable = name, quoted = quoted }
  elseif name ~= "" and text:find("^%[@%]}", after) then
    source.at = after + 4
    return { array = name, quoted = quoted }
  end
  local inner = {}
  read_parts(source, inner, "braced")
  return { inner = inner, assigns = text:find("^:?=", after) and { name } or nil }
end

---@param source ShellSource just after "$"
---@param quoted boolean
---@return WordPart
local function dollar(source, quoted)
  local text, at = source.text, source.at
  local name = text:match("^[%a_][%w_]*", at) or text:match("^[%d@*#?$!-]", at)
  local mark = text:sub(at, at)
  if name then
    source.at = at + #name
    -- Braces are expanded first, and would lengthen the name.
    local lengthened = not quoted and text:find("^{", source.at)
    return { variable = not lengthened and name or nil, quoted = quoted }
  elseif mark == "(" then
    local sum = text:sub(at + 1, at + 1) == "(" and words.arithmetic(source)
    if sum then
      return sum
    end
    source.at = at + 1
    return { commands = substitution(source), quoted = quoted }
  elseif mark == "{" then
    source.at = at + 1
    return parameter(source, quoted)
  elseif mark == "[" then
    source.scene:give_up()
  elseif mark == "'" and not quoted then
    source.at = at + 1
    return c_string(source)
  end
  return { text = (mark == '"' and not quoted) and "" or "$", quoted = true }
end

---@param source ShellSource just after the backslash
---@param quoted boolean
---@return WordPart? part none for a line's continuation
local function escaped(source, quoted)
  local character = source.text:sub(source.at, source.at)
  if character == "" or (quoted and not character:find('[\n"\\$`]')) then
    return { text = "\\", quoted = true }
  end
  source.at = source.at + 1
  return character ~= "\n" and { text = character, quoted = true } or nil
end

---@param source ShellSource
---@param parts WordPart[] gains them
---@param mode "bare"|"quoted"|"braced" the last two end after their closing mark
function read_parts(source, parts, mode)
  local text, scene, quoted = source.text, source.scene, mode == "quoted"
  scene:descend()
  while true do
    scene:spend()
    local stop = text:find(STOPS[mode], source.at) or #text + 1
    local mark = text:sub(stop, stop)
    if stop > source.at then
      table.insert(parts, { text = text:sub(source.at, stop - 1), quoted = quoted })
    end
    source.at = stop + 1
    if mark == "$" then
      table.insert(parts, dollar(source, quoted))
    elseif mark == "\\" then
      parts[#parts + 1] = escaped(source, quoted)
    elseif mark == "`" then
      table.insert(parts, backquotes(source, quoted))
    elseif mark == "'" then
      source.at = (text:find("'", source.at, true) or scene:give_up()) + 1
      table.insert(parts, { text = text:sub(stop + 1, source.at - 2), quoted = true })
    elseif mark == '"' and not quoted then
      local count = #parts
      read_parts(source, parts, "quoted")
      parts[count + 1] = parts[count + 1] or { text = "", quoted = true }
    elseif mode ~= "bare" then
      return mark == "" and scene:give_up() or scene:ascend()
    elseif text:find("^[<>]%(", stop) then
      source.at = stop + 2
      table.insert(parts, { commands = substitution(source), process = true })
    else
      source.at = stop
      return scene:ascend()
    end
  end
end

---@param source ShellSource
---@return ShellWord? word nil if none begins here
function words.read(source)
  local start = source.at
  local plain, after, mark = source.text:match("^([^ \t\n;&|()<>'\"\\$`*?[{~]*)()(.?)", start)
  if plain ~= "" and (mark == " " or mark == "" or mark:find("[\t\n;&|()]")) then
    source.scene:spend()
    source.at = after
    return plain
  end
  local parts = {}
  read_parts(source, parts, "bare")
  return source.at > start and parts or nil
end

---The commands inside a text in which quotes mean nothing, such as a here-document.
---@param source ShellSource
---@param text string
---@return WordPart[]
function words.substitutions_in(source, text)
  local parts = {}
  if not (text:find("$(", 1, true) or text:find("`", 1, true)) then
    return parts
  end
  local inner = inner_source(source, text)
  source.scene:descend()
  while true do
    local stop = text:find("[$`\\]", inner.at)
    if not stop then
      source.scene:ascend()
      return parts
    end
    local mark = text:sub(stop, stop)
    inner.at = stop + (mark == "\\" and 2 or 1)
    if mark == "`" then
      table.insert(parts, backquotes(inner, true))
    elseif mark == "$" and text:sub(inner.at, inner.at) == "(" then
      table.insert(parts, dollar(inner, true))
    end
  end
end

return words
