-- A patch: operations that add, revise or retire single entries.
-- Text that no operation names stays byte for byte.
local document = require("memory.document")
local plain_text = require("place.plain_text")
local tables = require("base.tables")
local text = require("base.text")

---@class Wording
---@field text string
---@field quote? string what a model has cited for it, until that is checked
---@field quotation? Quotation what the conversation bears out

---@class Addition: Wording
---@field section? string
---@field at_top? boolean it goes before any heading

---@class Rewording: Wording
---@field id string

---@class Patch
---@field add Addition[]
---@field revise Rewording[]
---@field retire { id: string, reason: string? }[]
---@field retire_needs? string[] ids; unless all are still there, nothing is retired

---@class Applied
---@field text string the new rendering
---@field done Patch those that took effect
---@field skipped integer unknown ids and duplicate additions

local patch = {}

local PAST_TENSE = { add = "added", revise = "revised", retire = "retired" }

---@param some? table
---@return Patch
function patch.of(some)
  some = some or {}
  return { add = some.add or {}, revise = some.revise or {}, retire = some.retire or {} }
end

---An operation's text as it is stored.
---@param said string
---@return string
function patch.tidy(said)
  said = text.trim(plain_text.clean(said))
  return said:match("^[-*+][ \t]+(%S.*)") or said
end

---Equal for two wordings that differ only in spacing, in case outside code, in a final stop or in
---the id that dsh-project-context put at the end.
---@param said string
---@return string
function patch.essence(said)
  local plain = text.collapse(said):gsub("（%x%x%x%x?）$", ""):gsub("。$", ""):gsub("%.$", "")
  return (
    plain:gsub("([^`]*)(`?[^`]*`?)", function(prose, code)
      return prose:lower() .. code
    end)
  )
end

---@param entry Entry
---@param said string
---@return string
local function reworded(entry, said)
  local is_plain_line = said:find("^[%a\128-\255][^\n]*$")
  return document.item(entry.marker == "" and not is_plain_line and "- " or entry.marker, said)
end

---@param outline Outline
---@param replacements table<Entry, string|false> false removes the entry
---@return string rendering
local function replace_entries(outline, replacements)
  local lines, kept, from = outline.lines, {}, 1
  for _, entry in ipairs(outline.entries) do
    if replacements[entry] ~= nil then
      table.move(lines, from, entry.first - 1, #kept + 1, kept)
      from = entry.last + 1
      if replacements[entry] then
        table.insert(kept, replacements[entry])
      elseif kept[#kept] == "" and lines[from] == "" then
        from = from + 1
      end
    end
  end
  table.move(lines, from, #lines, #kept + 1, kept)
  return document.titled(table.concat(kept, "\n"), outline.front_matter)
end

---@param rendering string
---@param wanted Patch
---@param done Patch
---@return string rendering
local function change_entries(rendering, wanted, done)
  local outline = document.outline(rendering)
  local entries, replacements = document.by_id(outline.entries), {}
  for _, revision in ipairs(wanted.revise) do
    local entry, said = entries[revision.id], patch.tidy(revision.text)
    if entry and replacements[entry] == nil and said ~= entry.text then
      replacements[entry] = reworded(entry, said)
      table.insert(done.revise, tables.merge(revision, { text = said }))
    end
  end
  local may_retire = true
  for _, id in ipairs(wanted.retire_needs or {}) do
    may_retire = may_retire and entries[id] ~= nil
  end
  for _, retirement in ipairs(wanted.retire) do
    local entry = entries[retirement.id]
    if may_retire and entry and replacements[entry] == nil then
      replacements[entry] = false
      table.insert(done.retire, retirement)
    end
  end
  return replace_entries(outline, replacements)
end

---The last line with text in each section, by lower-case name. "" is the end of the document.
---@param outline Outline
---@return table<string, integer>
local function section_ends(outline)
  local ends = { [""] = #outline.lines }
  for index, heading in ipairs(outline.headings) do
    local following = outline.headings[index + 1]
    local last = following and following.line - 1 or #outline.lines
    while text.is_blank(outline.lines[last]) do
      last = last - 1
    end
    local name = text.collapse(heading.name):lower()
    ends[name] = ends[name] or last
  end
  return ends
end

---@param outline Outline
---@return integer line the last with text before the first heading; 0 if there is none
local function top_end(outline)
  local last = outline.headings[1] and outline.headings[1].line - 1 or #outline.lines
  while last > 0 and text.is_blank(outline.lines[last]) do
    last = last - 1
  end
  return last
end

---@param rendering string
---@param wanted Patch
---@param done Patch
---@return string rendering
local function add_entries(rendering, wanted, done)
  local outline = document.outline(rendering)
  local lines, ends, top = outline.lines, section_ends(outline), top_end(outline)
  local known, ends_an_item, inserted = {}, {}, {}
  for _, entry in ipairs(outline.entries) do
    known[patch.essence(entry.text)], ends_an_item[entry.last] = true, entry.marker ~= ""
  end
  for _, addition in ipairs(wanted.add) do
    local said, section =
      patch.tidy(addition.text),
      text.collapse(plain_text.clean(addition.section or "")):gsub("^#+ ?", "")
    if not known[patch.essence(said)] then
      known[patch.essence(said)] = true
      if not ends[section:lower()] then
        table.insert(lines, "\n## " .. section)
        ends[section:lower()] = #lines
      end
      local after = addition.at_top and top or ends[section:lower()]
      inserted[after] = inserted[after] or (ends_an_item[after] and {} or { "" })
      table.insert(inserted[after], document.item("- ", said))
      local added = tables.merge(addition, { text = said })
      added.section = section ~= "" and section or nil
      table.insert(done.add, added)
    end
  end
  local merged = inserted[0] or {}
  if merged[1] and (lines[1] or ""):find("^[^\n]") then
    table.insert(merged, "")
  end
  for number, line in ipairs(lines) do
    table.insert(merged, line)
    tables.extend(merged, inserted[number] or {})
  end
  return document.titled(table.concat(merged, "\n"), outline.front_matter)
end

---@param some Patch
---@return integer
function patch.count(some)
  return #some.add + #some.revise + #some.retire
end

---@param rendering string
---@param wanted Patch
---@return Applied
function patch.apply(rendering, wanted)
  local done = patch.of()
  if #wanted.revise + #wanted.retire > 0 then
    rendering = change_entries(rendering, wanted, done)
  end
  if #wanted.add > 0 then
    rendering = add_entries(rendering, wanted, done)
  end
  return { text = rendering, done = done, skipped = patch.count(wanted) - patch.count(done) }
end

---Such as "2 added, 1 retired".
---@param done Patch
---@return string
function patch.summary(done)
  local parts = {}
  for _, kind in ipairs({ "add", "revise", "retire" }) do
    if done[kind][1] then
      table.insert(parts, ("%d %s"):format(#done[kind], PAST_TENSE[kind]))
    end
  end
  return table.concat(parts, ", ")
end

return patch
