-- What is known of the objects that an expression or a command gives.
local tables = require("base.tables")

local values = {}

---@class PwshValue
---@field items Argument[] each object as text; a false stands for any number of unknown ones
---@field sources? string[] the files from whose content it was made
---@field whole? boolean it is all of that content
---@field first_lines? integer it is so many lines from the start of each
---@field truth? boolean as a condition, if that is known
---@field listed? boolean it is a list, even with one item

---@type PwshValue
values.UNKNOWN = { items = { false } }
---@type PwshValue
values.NOTHING = { items = {} }

---@param text Argument?
---@return PwshValue
function values.of(text)
  return { items = { text or false } }
end

---@param value PwshValue?
---@return string? text if it is one known object
function values.text(value)
  return value and #value.items == 1 and value.items[1] or nil
end

---All their objects, one after another.
---@param scene Scene
---@param list PwshValue[]
---@return PwshValue
function values.join(scene, list)
  if #list == 1 then
    return list[1]
  end
  local items, sources = {}, {}
  for _, value in ipairs(list) do
    scene:spend(#value.items + #(value.sources or {}))
    tables.extend(items, value.items)
    tables.extend(sources, value.sources or {})
  end
  return { items = items, sources = sources }
end

---Something unknown that is made from these.
---@param scene Scene
---@param list PwshValue[]
---@return PwshValue
function values.derived(scene, list)
  return { items = { false }, sources = values.join(scene, list).sources }
end

---One string made of these.
---@param scene Scene
---@param list PwshValue[]
---@return PwshValue
function values.concatenated(scene, list)
  local texts = tables.filter_map(list, values.text)
  if #texts < #list then
    return values.derived(scene, list)
  end
  for _, text in ipairs(texts) do
    scene:spend(#text // 1024)
  end
  return values.of(table.concat(texts))
end

---@param content PwshValue?
---@param path string?
---@return Effect effect of making it the file's content
function values.effect_of_writing(content, path)
  local sources = content and content.sources or {}
  return path and tables.set(sources)[path] and "rewrite" or "overwrite"
end

return values
