-- Finds entries by their wording, for an agent, which is not shown their ids.
local document = require("memory.document")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local words_in = require("base.words")

local lookup = {}

---Without what an agent adds or drops when it quotes: a bullet, quotes, a final stop, letter case.
---@param said string
---@return string
local function plain(said)
  local bare = text.collapse(said):gsub("^[-*+] ", ""):gsub('^"(.*)"$', "%1"):gsub("[`*]", "")
  return (bare:gsub("。$", ""):gsub("%.$", ""):gsub("&lt;", "<"):lower())
end

---@param one string
---@param other string
---@return number share of all their words that both have
function lookup.likeness(one, other)
  local ours, theirs = words_in(one), words_in(other)
  local all = #tables.sorted_keys(tables.merge(ours, theirs))
  return all > 0 and #tables.common_keys(ours, theirs) / all or 0
end

---The document is redacted whole, since a secret can span entries.
---@param project Project
---@param found ScopedMemory
---@return ScopedEntry[] entries with their stored ids, and the texts that agents get
function lookup.as_shown(project, found)
  local safe = redact.text(project, found.text)
  if safe == found.text then
    return found.entries
  end
  local shown, stored = document.entries(safe), document.by_id(found.entries)
  local entries = {}
  for index, entry in ipairs(shown) do
    local original = #shown == #found.entries and found.entries[index] or stored[entry.id]
    if original then
      table.insert(entries, tables.merge(original, { text = entry.text }))
    end
  end
  return entries
end

---@param said string
---@param phrase string
---@return boolean has it, in whole words: "npm" is not in "pnpm"
local function has_phrase(said, phrase)
  local pattern = text.as_pattern(phrase)
  if phrase:find("^%w") then
    pattern = "%f[%w]" .. pattern
  end
  if phrase:find("%w$") then
    pattern = pattern .. "%f[%W]"
  end
  return said:find(pattern) ~= nil
end

---@param entries ScopedEntry[]
---@param given string an id, a whole text, or a phrase of one
---@return ScopedEntry[] matches of the first of those kinds that has any
function lookup.matching(entries, given)
  local wanted = plain(given)
  local named = document.by_id(entries)[wanted:match("^%[?(.-)%]?$")]
  if named then
    return { named }
  end
  local equal, containing = {}, {}
  for _, entry in ipairs(next(words_in(wanted)) and entries or {}) do
    local said = plain(entry.text)
    -- The news of a change puts the section before the text.
    if wanted == said or wanted == plain(entry.section .. ": " .. entry.text) then
      table.insert(equal, entry)
    elseif has_phrase(said, wanted) then
      table.insert(containing, entry)
    end
  end
  return equal[1] and equal or containing
end

---@param entries ScopedEntry[]
---@param given string
---@param least number likeness
---@return ScopedEntry[] near the likest first
function lookup.near(entries, given, least)
  local likeness = {}
  local near = tables.filter(entries, function(entry)
    likeness[entry] = lookup.likeness(entry.text, given)
    return likeness[entry] >= least
  end)
  table.sort(near, function(a, b)
    return likeness[a] > likeness[b]
  end)
  return near
end

return lookup
