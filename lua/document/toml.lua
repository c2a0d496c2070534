-- A TOML config that is edited in place: every byte outside an edit stays, comments included.
local place = require("document.place")
local read = require("document.toml_reader")
local tables = require("base.tables")
local text = require("base.text")

---@class TomlDocument: Document
---@field package root table
---@field package definitions TomlDefinition[]
local Toml = {}
Toml.__index = Toml

---@param file string
---@param source string
---@return TomlDocument
function Toml.open(file, source)
  local self = setmetatable({ file = file, source = source }, Toml)
  self.root, self.definitions = read(file, source)
  return self
end

---@param path KeyPath
---@return any
function Toml:get(path)
  local value = self.root
  for _, key in ipairs(path) do
    if type(value) ~= "table" then
      return nil
    end
    value = value[key]
  end
  return value
end

---@param path KeyPath
---@param start KeyPath
---@return boolean
local function begins_with(path, start)
  for index, key in ipairs(start) do
    if path[index] ~= key then
      return false
    end
  end
  return true
end

---@package
---@param path KeyPath
---@return TomlDefinition[] definitions of that key, and of all under it
function Toml:within(path)
  return tables.filter(self.definitions, function(definition)
    return begins_with(definition.path, path)
  end)
end

---@param path KeyPath of a value that exists
---@param complaint string
function Toml:refuse(path, complaint)
  place.refuse(self.file, self.source, self:within(path)[1].first, complaint)
end

---@package
---@param first integer
---@param last integer
---@param replacement string
function Toml:splice(first, last, replacement)
  self.source = place.splice(self.source, first, last, replacement)
  self.root, self.definitions = read(self.file, self.source)
end

---@param value string|string[]
---@return string
local function render(value)
  if type(value) == "table" then
    return "[" .. table.concat(tables.filter_map(value, render), ", ") .. "]"
  end
  return (text.quote(value):gsub("\127", "\\u007f"))
end

---@param members table<string, string|string[]>
---@return string[]
local function render_members(members)
  return tables.filter_map(tables.sorted_keys(members), function(key)
    return key .. " = " .. render(members[key])
  end)
end

---@package
---@param lines string[]
function Toml:append(lines)
  local source, line_end = self.source, place.line_end(self.source)
  local block = table.concat(lines, line_end)
  if #source < place.start(source) then
    block = block .. line_end
  elseif text.ends_with(source, "\n") then
    block = line_end .. block .. line_end
  else
    block = line_end .. line_end .. block
  end
  self:splice(#source + 1, #source, block)
end

---Replaces a string, or adds a table of strings and lists of them. New keys must need no quoting.
---@param path KeyPath
---@param value any
function Toml:put(path, value)
  local holder = table.remove(tables.filter(self.definitions, function(definition)
    return definition.value_first and begins_with(path, definition.path)
  end))
  local above = tables.first(path, #path - 1)
  local parent = self:get(above)
  if parent ~= nil and (type(parent) ~= "table" or parent[1] ~= nil) then
    self:refuse(above, ("expected %s to be a table"):format(table.concat(above, ".")))
  elseif not holder then
    self:append(tables.extend({ "[" .. table.concat(path, ".") .. "]" }, render_members(value)))
  elseif #holder.path == #path then
    self:splice(holder.value_first, holder.last, render(value))
  elseif not self.source:find("^{", holder.value_first) then
    self:refuse(holder.path, ("expected %s to be a table"):format(table.concat(holder.path, ".")))
  else
    -- No header may add to an inline table.
    local key = table.concat(path, ".", #holder.path + 1)
    local member = ("%s = { %s }"):format(key, table.concat(render_members(value), ", "))
    local sibling = self:within(holder.path)[2]
    local at = sibling and sibling.first or holder.value_first + 1
    self:splice(at, at - 1, sibling and member .. ", " or member)
  end
end

---@package
---@param definition TomlDefinition
function Toml:remove_inline(definition)
  local after_comma = self.source:match("^%s*,[ \t]*()", definition.last + 1)
  if after_comma then
    self:splice(definition.first, after_comma - 1, "")
  elseif definition.previous then
    self:splice(definition.previous.last + 1, definition.last, "")
  else
    self:splice(definition.first, definition.last, "")
  end
end

---A header takes with it the blank line that `append` put before it.
---@package
---@param definition TomlDefinition
function Toml:remove_line(definition)
  local source = self.source
  local first = place.line_start(source, definition.first)
  if not definition.value_first and first > place.start(source) then
    local above = place.line_start(source, first - 1)
    first = source:find("^\r?\n", above) and above or first
  end
  local last = source:find("\n", definition.last, true)
  if not last then
    first = first - #source:sub(math.max(1, first - 2), first - 1):match("\r?\n?$")
  end
  self:splice(first, last or #source, "")
end

---Removes a key with all that is under it, wherever in the file that is defined.
---@param path KeyPath
function Toml:remove(path)
  -- From the end, so that no key is ever left under another table's header.
  local definition = table.remove(self:within(path))
  while definition do
    if definition.inline then
      self:remove_inline(definition)
    else
      self:remove_line(definition)
    end
    definition = table.remove(self:within(path))
  end
end

return Toml
