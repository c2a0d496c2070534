-- The memory document: free Markdown under one title, read as sections and entries.
local blocks = require("memory.blocks")
local digest = require("core.digest")
local plain_text = require("place.plain_text")
local tables = require("base.tables")
local text = require("base.text")

---A top-level list item or paragraph.
---@class Entry
---@field id string derived from the text, so it holds while the rest of the document changes
---@field text string without its list marker
---@field section string the heading above it, or ""
---@field marker string such as "- "; "" for a paragraph
---@field first integer its first line
---@field last integer

---@class Outline
---@field front_matter string
---@field lines string[] of the body
---@field entries Entry[]
---@field headings { name: string, line: integer }[]

local document = {}

document.TITLE = "# Project Memory"

local ID_DIGITS = 8

---@param source string trimmed
---@return string
local function unfence(source)
  local language, inside = source:match("^```(%a*)[ \t]*\n(.*)\n```$")
  return (language == "" or language and language:lower() == "markdown") and inside or source
end

---What follows the title.
---@param source string
---@return string body
---@return string front_matter
function document.body(source)
  local front_matter, rest = blocks.split_front_matter(text.trim(unfence(text.trim(source))))
  local body = text.trim(rest)
  local first_line = body:match("^[^\n]*")
  if text.collapse(first_line):lower() == document.TITLE:lower() then
    body = text.trim(body:sub(#first_line + 1))
  end
  return body, front_matter
end

---@param body string
---@param front_matter? string it only counts as such at the very top
---@return string rendering "" for an empty memory
function document.titled(body, front_matter)
  local parts = { document.TITLE .. "\n" }
  if front_matter and front_matter ~= "" then
    table.insert(parts, 1, front_matter)
  end
  if not text.is_blank(body) then
    table.insert(parts, text.trim(body) .. "\n")
  end
  return #parts > 1 and table.concat(parts, "\n") or ""
end

---An empty memory is stored as its title, since a blank file or record says nothing.
---@param rendering string
---@return string
function document.or_title(rendering)
  return rendering ~= "" and rendering or document.TITLE .. "\n"
end

---@param source string as saved by any editor
---@return string rendering
function document.normalise(source)
  return document.titled(document.body(plain_text.clean(source)))
end

---Whether a conflict marker stands outside any fence or comment.
---@param source string
---@return boolean
function document.has_conflict(source)
  local lines = text.lines(source)
  local last_lines, number = blocks.find(lines), 1
  while number <= #lines do
    if lines[number]:find("^<<<<<<<%f[%s\0]") or lines[number]:find("^>>>>>>>%f[%s\0]") then
      return true
    end
    number = (last_lines[number] or number) + 1
  end
  return false
end

---@param line string
---@return string? name
local function heading_of(line)
  local name = line:match("^##?#?#?#?#?[ \t](.*)")
  name = name and text.trim(name)
  return name and text.trim((name:gsub("[ \t]#+$", "")))
end

---@param line string
---@return boolean
local function is_rule(line)
  return line:find("^[-*_][-*_][-*_]+%s*$") ~= nil
end

---A line of text with `===` or `---` under it is a heading too.
---@param lines string[]
---@param number integer
---@return string? name
local function underlined_at(lines, number)
  local line, under = lines[number], lines[number + 1] or ""
  local is_underlined = under:find("^==+%s*$") or under:find("^%-%-+%s*$")
  local starts_block = text.is_blank(lines[number - 1] or "")
  local is_text = line:find("^[^%s#`~]") and not (blocks.list_marker(line) or is_rule(line))
  if is_underlined and starts_block and is_text then
    return text.trim(line)
  end
  return nil
end

---@param entry Entry
---@param line string not blank
---@param number integer
---@return boolean
local function continues(entry, line, number)
  local own_indent = #entry.marker:match("^ *")
  if entry.marker ~= "" and (line:find("^\t") or #line:match("^ *") >= own_indent + 2) then
    return true
  end
  return number == entry.last + 1 and not blocks.list_marker(line)
end

---@param said string an entry's text
---@return string
function document.id_of(said)
  return digest.sha256(text.collapse(said)):sub(1, ID_DIGITS)
end

---@param outline Outline
---@param uses table<string, integer> how often each id has been given
local function name_entries(outline, uses)
  for _, entry in ipairs(outline.entries) do
    local source = table.concat(outline.lines, "\n", entry.first, entry.last)
    if entry.marker ~= "" then
      source =
        source:sub(#entry.marker + 1):gsub("\n" .. (" ?"):rep(math.min(#entry.marker, 8)), "\n")
    end
    entry.text = text.trim(source)
    local id = document.id_of(source)
    uses[id] = (uses[id] or 0) + 1
    entry.id = uses[id] == 1 and id or ("%s-%d"):format(id, uses[id])
  end
end

---@param rendering string
---@param uses? table<string, integer> shared by the parts of a document that is read in parts
---@return Outline
function document.outline(rendering, uses)
  local body, front_matter = document.body(rendering)
  local lines = text.lines(body)
  local outline = { front_matter = front_matter, lines = lines, entries = {}, headings = {} }
  local last_lines = blocks.find(lines)
  local section, number = "", 1
  local open ---@type Entry?
  while number <= #lines do
    local line, last = lines[number], last_lines[number] or number
    local underlined = not last_lines[number] and underlined_at(lines, number)
    local heading = underlined or heading_of(line)
    if heading then
      section, open, last = heading, nil, underlined and number + 1 or number
      table.insert(outline.headings, { name = heading, line = number })
    elseif is_rule(line) then
      open = nil
    elseif not text.is_blank(line) then
      if not (open and continues(open, line, number)) then
        local marker = blocks.list_marker(line) or ""
        open = { id = "", text = "", section = section, marker = marker, first = number, last = 0 }
        table.insert(outline.entries, open)
      end
      open.last = last
    end
    number = last + 1
  end
  name_entries(outline, uses or {})
  return outline
end

---@param rendering string
---@return Entry[]
function document.entries(rendering)
  return document.outline(rendering).entries
end

---@param entries Entry[]
---@return table<string, Entry>
function document.by_id(entries)
  return tables.by_key(entries, "id")
end

---@param entries Entry[]
---@param others Entry[]
---@return Entry[]
function document.without(entries, others)
  local excluded = document.by_id(others)
  return tables.filter(entries, function(entry)
    return not excluded[entry.id]
  end)
end

---@param before string
---@param after string
---@return Entry[] added, Entry[] removed
function document.difference(before, after)
  local old, new = document.entries(before), document.entries(after)
  return document.without(new, old), document.without(old, new)
end

---Further lines are indented, so that no text can start a heading or an entry of its own.
---@param marker string
---@param said string
---@return string
function document.item(marker, said)
  return marker .. said:gsub("\n([^\n])", "\n" .. (" "):rep(#marker) .. "%1")
end

return document
