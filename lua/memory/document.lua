-- The memory document: free Markdown under one title, read as sections and entries.
local digest = require("core.digest")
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
---@return string
function document.body(source)
  local body = text.trim(unfence(text.trim(source)))
  local first_line = body:match("^[^\n]*")
  if text.collapse(first_line):lower() == document.TITLE:lower() then
    return text.trim(body:sub(#first_line + 1))
  end
  return body
end

---@param body string
---@return string rendering "" for an empty memory
function document.titled(body)
  body = text.trim(body)
  return body == "" and "" or ("%s\n\n%s\n"):format(document.TITLE, body)
end

---@param source string as saved by any editor
---@return string rendering
function document.normalise(source)
  return document.titled(document.body(text.clean(source)))
end

---@param source string
---@return boolean
function document.has_conflict(source)
  local lines = "\n" .. source
  return lines:find("\n<<<<<<<%s") ~= nil or lines:find("\n>>>>>>>%s") ~= nil
end

---@param line string
---@return string? marker with the space around it
function document.marker_of(line)
  return line:match("^ ? ? ?[-*+][ \t]+") or line:match("^ ? ? ?%d+[.)][ \t]+")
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
  local is_text = line:find("^[^%s#`~]") and not (document.marker_of(line) or is_rule(line))
  return is_underlined and starts_block and is_text and text.trim(line) or nil
end

---Where each fenced block that starts in the first column ends. An unclosed fence is plain text.
---@param lines string[]
---@return table<integer, integer>
local function fenced_blocks(lines)
  local ends, opened_at, opening = {}, nil, ""
  for number, line in ipairs(lines) do
    local fence, rest = line:match("^(```+)([^`]*)$")
    if not fence then
      fence, rest = line:match("^(~~~+)(.*)")
    end
    if fence and not opened_at then
      opened_at, opening = number, fence
    elseif opened_at and fence and text.starts_with(fence, opening) and text.is_blank(rest) then
      ends[opened_at], opened_at = number, nil
    end
  end
  return ends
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
  return number == entry.last + 1 and not document.marker_of(line)
end

---@param said string an entry's text
---@return string
function document.id_of(said)
  return digest.sha256(text.collapse(said)):sub(1, ID_DIGITS)
end

---@param outline Outline
local function name_entries(outline)
  local uses = {}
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
---@return Outline
function document.outline(rendering)
  local lines = text.lines(document.body(rendering))
  local outline, fence_ends = { lines = lines, entries = {}, headings = {} }, fenced_blocks(lines)
  local section, number = "", 1
  local open ---@type Entry?
  while number <= #lines do
    local line, last = lines[number], fence_ends[number] or number
    local underlined = underlined_at(lines, number)
    local heading = underlined or heading_of(line)
    if heading then
      section, open, last = heading, nil, underlined and number + 1 or number
      table.insert(outline.headings, { name = heading, line = number })
    elseif is_rule(line) then
      open = nil
    elseif not text.is_blank(line) then
      if not (open and continues(open, line, number)) then
        local marker = document.marker_of(line) or ""
        open = { id = "", text = "", section = section, marker = marker, first = number, last = 0 }
        table.insert(outline.entries, open)
      end
      open.last = last
    end
    number = last + 1
  end
  name_entries(outline)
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
  local excluded, kept = document.by_id(others), {}
  for _, entry in ipairs(entries) do
    kept[#kept + 1] = not excluded[entry.id] and entry or nil
  end
  return kept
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

---Cuts at a line end, and says so in a last line.
---@param source string
---@param limit integer
---@return string
function document.clip(source, limit)
  local length = text.length(source)
  if length <= limit then
    return source
  end
  local head = text.head(source, limit)
  local kept = head:match("^.*\n") or ""
  local note = "_[memory truncated at %d characters: %d dropped]_\n"
  return kept .. note:format(limit, length - text.length(kept))
end

return document
