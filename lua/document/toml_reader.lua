-- Reads TOML 1.1 and notes where each key is defined. Debian packages TOML libraries only for C++,
-- and none of them writes a file back as it was.
local place = require("document.place")
local regex = require("core.regex")
local tables = require("base.tables")

---A table's header, or a key with its value.
---@class TomlDefinition
---@field path KeyPath
---@field first integer the offset of its first byte
---@field last integer
---@field value_first? integer none for a header
---@field inline? boolean it stands in an inline table
---@field previous? TomlDefinition the one before it in that inline table

---@class TomlReader
---@field file string
---@field source string
---@field at integer
---@field definitions TomlDefinition[]
---@field origins table<table, "implied"|"header"|"dotted"|"list"> none for one that is closed
local Reader = {}
Reader.__index = Reader

local ESCAPES =
  { b = "\b", t = "\t", n = "\n", f = "\f", r = "\r", e = "\27", ['"'] = '"', ["\\"] = "\\" }
local HEX_DIGITS = { x = 2, u = 4, U = 8 }
local BOOLEANS = { ["true"] = true, ["false"] = false }
-- No caller needs a number or a date, so those are only recognised, and kept as they are spelt.
local NUMBER_OR_DATE = regex.compile([=[(?x) \G (?:
    \d{4}-\d\d-\d\d (?: [Tt\x20] (?&time) (?: [Zz] | [+-]\d\d:\d\d )? )?
  | (?<time> \d\d:\d\d (?: :\d\d (?: \.\d+ )? )? )
  | 0x [[:xdigit:]] (?: _?[[:xdigit:]] )*+ | 0o [0-7] (?: _?[0-7] )*+ | 0b [01] (?: _?[01] )*+
  | [+-]? (?: inf | nan | (?: 0 | (?<digits> \d (?: _?\d )*+ ) )
              (?: \. (?&digits) )? (?: [eE] [+-]? (?&digits) )? ) )]=])

---@param complaint string
---@param offset? integer
function Reader:refuse(complaint, offset)
  place.refuse(self.file, self.source, offset or self.at, "not valid TOML: " .. complaint)
end

---@param pattern string anchored
---@return string? taken
function Reader:take(pattern)
  local taken = self.source:match(pattern, self.at)
  self.at = self.at + #(taken or "")
  return taken
end

function Reader:skip_blank_lines()
  repeat
    self:take("^[ \t\r\n]*")
  until not self:take("^#[^\n]*")
end

---@param multiline boolean
---@return string
function Reader:escape(multiline)
  if multiline and self:take("^[ \t]*\r?\n[ \t\r\n]*") then
    return ""
  end
  local start, letter = self.at - 1, self:take("^.")
  local digits = HEX_DIGITS[letter] and self:take("^" .. ("%x"):rep(HEX_DIGITS[letter]))
  local code = digits and tonumber(digits, 16)
  if code and code <= 0x10FFFF then
    return utf8.char(code)
  elseif not ESCAPES[letter] then
    self:refuse("unknown escape; a backslash is written \\\\", start)
  end
  return ESCAPES[letter]
end

---@return string? value nil if no string starts here
function Reader:string()
  local start = self.at
  local opener = self:take('^"""') or self:take("^'''") or self:take("^[\"']")
  if not opener then
    return nil
  end
  local quote, multiline, parts = opener:sub(1, 1), #opener == 3, {}
  local plain = ("^[^%s%s]*"):format(quote == '"' and '"\\' or "'", multiline and "" or "\n")
  if multiline then
    self:take("^\r?\n")
  end
  while true do
    table.insert(parts, self:take(plain))
    local quotes = self:take(multiline and "^" .. quote .. "+" or "^" .. quote)
    if quotes and #quotes >= #opener then
      return table.concat(parts) .. quotes:sub(#opener + 1)
    elseif not quotes and not self:take("^\\") then
      self:refuse("this string is not closed", start)
    end
    table.insert(parts, quotes or self:escape(multiline))
  end
end

---@return string[] names those of a dotted key
function Reader:key()
  local names = {}
  repeat
    self:take("^[ \t]*")
    local name = self:string() or self:take("^[%w_-]+")
    if not name or #names > place.MAX_DEPTH then
      self:refuse("expected a key")
    end
    table.insert(names, name)
    self:take("^[ \t]*")
  until not self:take("^%.")
  return names
end

---@param path KeyPath
---@return any[]
function Reader:array(path)
  local items = {}
  self:skip_blank_lines()
  while not self:take("^%]") do
    table.insert(items, self:value(tables.joined(path, { #items + 1 })))
    self:separator("]")
  end
  return items
end

---@param path KeyPath
---@return table
function Reader:inline_table(path)
  local members, previous = {}, nil
  self:skip_blank_lines()
  while not self:take("^}") do
    local definition = self:pair(members, path)
    definition.inline, definition.previous, previous = true, previous, definition
    self:separator("}")
  end
  return members
end

---@param closer string
function Reader:separator(closer)
  self:skip_blank_lines()
  if not self:take("^,") and self.source:sub(self.at, self.at) ~= closer then
    self:refuse("expected a comma or " .. closer)
  end
  self:skip_blank_lines()
end

---@param path KeyPath
---@return any
function Reader:value(path)
  if #path > place.MAX_DEPTH then
    self:refuse(("more than %d levels of nesting"):format(place.MAX_DEPTH))
  elseif self:take("^%[") then
    return self:array(path)
  elseif self:take("^{") then
    return self:inline_table(path)
  end
  local boolean = self:take("^true") or self:take("^false")
  if boolean then
    return BOOLEANS[boolean]
  end
  local first, last = NUMBER_OR_DATE:find(self.source, self.at, self.at)
  if first then
    self.at = last + 1
    return self.source:sub(first, last)
  end
  return self:string() or self:refuse("expected a value; text needs quotation marks")
end

---@param parent table
---@param name string
---@param origin "implied"|"dotted"|"list" of the table, if this makes it
---@return any
function Reader:child(parent, name, origin)
  if parent[name] == nil then
    parent[name] = {}
    self.origins[parent[name]] = origin
  end
  return parent[name]
end

---@param names string[]
---@param offset integer
function Reader:refuse_twice(names, offset)
  self:refuse(table.concat(names, ".") .. " is defined twice", offset)
end

---Reads `key = value` into `parent`.
---@param parent table
---@param base KeyPath that of `parent`
---@return TomlDefinition
function Reader:pair(parent, base)
  local first, names = self.at, self:key()
  for index = 1, #names - 1 do
    parent = self:child(parent, names[index], "dotted")
    if self.origins[parent] ~= "dotted" and self.origins[parent] ~= "implied" then
      self:refuse_twice(tables.first(names, index), first)
    end
  end
  if not self:take("^=[ \t]*") then
    self:refuse("expected =")
  elseif parent[names[#names]] ~= nil then
    self:refuse_twice(names, first)
  end
  local path = tables.joined(base, names)
  local definition = { path = path, first = first, value_first = self.at, last = self.at }
  table.insert(self.definitions, definition)
  parent[names[#names]] = self:value(path)
  definition.last = self.at - 1
  return definition
end

---Reads `[key]` or `[[key]]`.
---@param root table
---@return table opened
---@return KeyPath path
function Reader:header(root)
  local first, is_list = self.at, self:take("^%[%[?") == "[["
  local names, opened, path = self:key(), root, {}
  if not self:take(is_list and "^%]%]" or "^%]") then
    self:refuse("expected the header's closing bracket")
  end
  for index, name in ipairs(names) do
    local wanted = index == #names and is_list and "list" or "implied"
    opened = self:child(opened, name, wanted)
    local origin = self.origins[opened]
    if not origin or (index == #names and origin ~= wanted) then
      self:refuse_twice(tables.first(names, index), first)
    elseif wanted == "list" then
      table.insert(opened, {})
    end
    table.insert(path, name)
    if origin == "list" then
      table.insert(path, #opened)
      opened = opened[#opened]
    end
  end
  self.origins[opened] = "header"
  table.insert(self.definitions, { path = path, first = first, last = self.at - 1 })
  return opened, path
end

---Throws a failure that names the place, unless `source` is TOML.
---@param file string
---@param source string
---@return table root
---@return TomlDefinition[] definitions in the file's order
return function(file, source)
  place.check_encoding(file, source)
  local start = { file = file, source = source, at = place.start(source) }
  local reader = setmetatable(tables.merge(start, { definitions = {}, origins = {} }), Reader)
  local _, invalid_at = utf8.len(source)
  if invalid_at then
    reader:refuse("this is not UTF-8", invalid_at)
  end
  local bare_return = source:find("\r[^\n]") or source:find("\r$")
  if bare_return then
    reader:refuse("a line must end in LF or CRLF, not in CR alone", bare_return)
  end
  local root = {}
  local current, path = root, {}
  reader:skip_blank_lines()
  while reader.at <= #source do
    if source:find("^%[", reader.at) then
      current, path = reader:header(root)
    else
      reader:pair(current, path)
    end
    reader:take("^[ \t]*")
    if reader.at <= #source and not source:find("^[#\r\n]", reader.at) then
      reader:refuse("expected the end of the line")
    end
    reader:skip_blank_lines()
  end
  return root, reader.definitions
end
