-- A document's entries as items that can be given a few at a time, each under its headings.
local document = require("memory.document")
local tables = require("base.tables")
local text = require("base.text")

---@class BriefingItem
---@field id string
---@field text string
---@field section string
---@field source string as the document has it
---@field is_listed boolean
---@field headings { line: integer, source: string }[] those above it, outermost first

local briefing_items = {}

-- The line ends that a part may need. What is not in a list pays for the blank line on either side.
local IN_LIST, APART = 1, 3

---@param outline Outline
---@param line integer a heading's
---@return integer
local function level_of(outline, line)
  local hashes = outline.lines[line]:match("^#+")
  if hashes then
    return #hashes
  end
  return outline.lines[line + 1]:find("^=") and 1 or 2 -- it is underlined
end

---@param rendering string
---@return BriefingItem[]
function briefing_items.of(rendering)
  local outline, items, above, passed = document.outline(rendering), {}, {}, 0
  for _, entry in ipairs(outline.entries) do
    while outline.headings[passed + 1] and outline.headings[passed + 1].line < entry.first do
      passed = passed + 1
      local heading = outline.headings[passed]
      local level = level_of(outline, heading.line)
      while above[1] and above[#above].level >= level do
        table.remove(above)
      end
      local source = ("#"):rep(level) .. " " .. heading.name
      table.insert(above, { line = heading.line, level = level, source = source })
    end
    table.insert(items, {
      id = entry.id,
      text = entry.text,
      section = entry.section,
      source = table.concat(outline.lines, "\n", entry.first, entry.last),
      is_listed = entry.marker ~= "",
      headings = { table.unpack(above) },
    })
  end
  return items
end

---@param items { id: string }[]
---@return string[]
function briefing_items.ids_of(items)
  return tables.pluck(items, "id")
end

---@generic T
---@param items T[]
---@param ids table<string, any>
---@return T[] those that have one of the ids
function briefing_items.among(items, ids)
  return tables.filter(items, function(item)
    return ids[item.id]
  end)
end

---@generic T
---@param items T[]
---@param ids table<string, any>
---@return T[] those that have none of the ids
function briefing_items.except(items, ids)
  return tables.filter(items, function(item)
    return not ids[item.id]
  end)
end

---Takes each that still fits.
---@param wanted BriefingItem[] the most wanted first
---@param room number chars of their rendering
---@return table<string, true> taken by id
function briefing_items.take(wanted, room)
  local taken, headed, used = {}, {}, 0
  for _, item in ipairs(wanted) do
    local chars = text.length(item.source) + (item.is_listed and IN_LIST or APART)
    for _, heading in ipairs(item.headings) do
      chars = chars + (headed[heading.line] and 0 or text.length(heading.source) + APART)
    end
    if used + chars <= room then
      taken[item.id], used = true, used + chars
      for _, heading in ipairs(item.headings) do
        headed[heading.line] = true
      end
    end
  end
  return taken
end

---@param items BriefingItem[] in the document's order
---@param taken table<string, any> by id
---@return string markdown which reads as the same entries
function briefing_items.render(items, taken)
  local parts, headed, is_in_list = {}, {}, false
  for _, item in ipairs(items) do
    for _, heading in ipairs(taken[item.id] and item.headings or {}) do
      if not headed[heading.line] then
        headed[heading.line], is_in_list = true, false
        table.insert(parts, "\n\n" .. heading.source)
      end
    end
    if taken[item.id] then
      table.insert(parts, (is_in_list and item.is_listed and "\n" or "\n\n") .. item.source)
      is_in_list = item.is_listed
    end
  end
  return table.concat(parts):sub(#"\n\n" + 1)
end

return briefing_items
