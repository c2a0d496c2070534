-- A JSON config that is edited in place: every byte outside an edit stays, and new text follows the
-- file's own layout.
local json = require("base.json")
local place = require("document.place")
local read = require("document.json_reader")
local tables = require("base.tables")
local text = require("base.text")

---@alias KeyPath (string|integer)[] names and indexes, from the top

---What a config offers, whatever its format.
---@class Document
---@field file string
---@field source string as edited so far
---@field get fun(self, path: KeyPath): any
---@field put fun(self, path: KeyPath, value: any)
---@field remove fun(self, path: KeyPath)
---@field refuse fun(self, path: KeyPath, complaint: string) throws a failure that names the place

---@class JsonDocument: Document
---@field package root? JsonNode none since the last edit
---@field package emptied table<string, string>
local Json = {}
Json.__index = Json

---@class JsonLayout
---@field margin string what starts a line at this level, with the line end; "" on a single line
---@field step string one more level of indentation
---@field space string after a colon

---@param file string
---@param source string
---@param emptied? table<string, string> the white space in each container that was empty before
---`put` filled it. `remove` gives those back, and drops any other container that it empties.
---@return JsonDocument
function Json.open(file, source, emptied)
  if not source:find("%S", place.start(source)) then
    source = source:sub(1, place.start(source) - 1) .. "{}" .. place.line_end(source)
  end
  local self = setmetatable({ file = file, source = source, emptied = emptied or {} }, Json)
  if self:walk({}).kind ~= "object" then
    self:refuse({}, "expected an object")
  end
  return self
end

---@package
---@param path KeyPath
---@return JsonNode node the last on that path that exists
---@return integer depth how many of the keys led to it
function Json:walk(path)
  local node = self.root or read(self.file, self.source)
  self.root = node
  for depth, key in ipairs(path) do
    -- Of two members with one name the later counts, as in JavaScript.
    local found = table.remove(tables.filter(node.items or {}, function(item)
      return item.key == key
    end))
    if not found then
      return node, depth - 1
    end
    node = found
  end
  return node, #path
end

---@param path KeyPath
---@return any
function Json:get(path)
  local node, depth = self:walk(path)
  if depth == #path then
    return (json.decode(self.source:sub(node.first, node.last)))
  end
  return nil
end

---@param path KeyPath
---@param complaint string
function Json:refuse(path, complaint)
  place.refuse(self.file, self.source, self:walk(path).first, complaint)
end

---@package
---@param first integer
---@param last integer
---@param replacement string
function Json:splice(first, last, replacement)
  self.source = place.splice(self.source, first, last, replacement)
  self.root = nil
end

---The layout of the line that holds `offset`.
---@package
---@param offset integer
---@return JsonLayout
function Json:layout_at(offset)
  local source, root = self.source, self:walk({})
  local member = root.items[1]
  local layout = { margin = "", step = "  ", space = " " }
  if member then
    layout.space = source:sub(member.start, member.first - 1):match(":( ?)%s*$")
    layout.step = source:sub(root.first, member.start - 1):match("\n([ \t]*)$")
  end
  if not layout.step then
    return { margin = "", step = "", space = layout.space }
  end
  layout.margin = place.line_end(source)
    .. source:match("^[ \t]*", place.line_start(source, offset))
  return layout
end

---@param key string|integer|nil
---@param value any
---@param layout JsonLayout
---@return string text with the name, if `key` is one
local function render(key, value, layout)
  local name = type(key) == "string" and text.quote(key) .. ":" .. layout.space or ""
  if type(value) ~= "table" or next(value) == nil then
    return name .. json.encode(value)
  end
  local inner = tables.merge(layout, { margin = layout.margin .. layout.step })
  local items = tables.filter_map(tables.sorted_keys(value), function(item_key)
    return inner.margin .. render(item_key, value[item_key], inner)
  end)
  local comma = layout.margin == "" and "," .. layout.space or ","
  local form = json.is_list(value) and "%s[%s%s]" or "%s{%s%s}"
  return form:format(name, table.concat(items, comma), layout.margin)
end

---Replaces or adds a value, with any containers that lead to it. An index past the end appends.
---@param path KeyPath
---@param value any
function Json:put(path, value)
  local node, depth = self:walk(path)
  if depth == #path then
    self:splice(node.first, node.last, render(nil, value, self:layout_at(node.first)))
    return
  end
  for index = #path, depth + 2, -1 do
    value = { [path[index]] = value }
  end
  local key, reached = path[depth + 1], tables.first(path, depth)
  local kind = type(key) == "string" and "object" or "array"
  if node.kind ~= kind then
    self:refuse(reached, ("expected %s to be an %s"):format(table.concat(reached, "."), kind))
  end
  local last = node.items[#node.items]
  local layout = self:layout_at(last and last.start or node.first)
  if not last then
    self.emptied[json.encode(reached)] = self.source:sub(node.first + 1, node.last - 1)
    local inner = tables.merge(layout, { margin = layout.margin .. layout.step })
    local item = inner.margin .. render(key, value, inner) .. layout.margin
    self:splice(node.first + 1, node.last - 1, item)
    return
  end
  local gap = layout.margin
  if place.line_start(self.source, last.start) <= node.first then
    gap, layout = layout.space, { margin = "", step = "", space = layout.space }
  end
  self:splice(last.last + 1, last.last, "," .. gap .. render(key, value, layout))
end

---Undoes what `put` added.
---@param path KeyPath of a value that exists
function Json:remove(path)
  local node, above = self:walk(path), tables.first(path, #path - 1)
  local container = self:walk(above)
  local items, inside = container.items or {}, self.emptied[json.encode(above)]
  if #items == 1 and above[1] and not inside then
    self:remove(above)
  elseif #items == 1 then
    self:splice(container.first + 1, container.last - 1, inside or "")
  elseif node == items[1] then
    self:splice(node.start, items[2].start - 1, "")
  else
    local earlier = tables.filter(items, function(item)
      return item.last < node.start
    end)
    self:splice(earlier[#earlier].last + 1, node.last, "")
  end
end

return Json
