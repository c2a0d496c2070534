-- Which entries agents get when the memory is longer than `maxMemoryChars`. The others give way,
-- but stay stored. It blocks.
local briefing_items = require("memory.briefing_items")
local document = require("memory.document")
local patch = require("memory.patch")
local policy = require("policy")
local recent = require("memory.recent")
local redact = require("redact")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")

---@class LeftOut
---@field id string
---@field text string redacted

---@class Admitted: Routed
---@field gave_way LeftOut[] entries that agents do not get because of this change
---@field left_out LeftOut[] all that they do not get, if it added or revised any

local capacity = {}

local NAMED = 10
local NAMED_CHARS = 60

---@param project Project
---@param items BriefingItem[]
---@param ask? function `policy.preview` where no agent is given the result
---@return BriefingItem[] ranked the most wanted first
function capacity.rank(project, items, ask)
  if not items[2] then
    return items
  end
  local known, recency, count = tables.by_key(items, "id"), {}, 0
  for _, id in ipairs(recent.ids()) do
    if known[id] then
      count = count + 1
      recency[id] = count
    end
  end
  local entries = tables.filter_map(items, function(item)
    return { section = item.section, text = item.text, recency = recency[item.id] }
  end)
  local answer = (ask or policy.decide)(project, "briefing_order", { entries = entries })
  local ranked, placed = {}, {}
  for _, position in ipairs(answer.order) do
    if items[position] and not placed[items[position].id] then
      placed[items[position].id] = true
      table.insert(ranked, items[position])
    end
  end
  return tables.extend(ranked, briefing_items.except(items, placed))
end

---@param items BriefingItem[]
---@param ranked BriefingItem[] the same
---@param max_chars integer
---@return table<string, any> given by id
function capacity.within(items, ranked, max_chars)
  local all = tables.by_key(items, "id")
  if text.length(briefing_items.render(items, all)) <= max_chars then
    return all
  end
  return briefing_items.take(ranked, max_chars - #document.TITLE - #"\n\n")
end

---@param project Project
---@param rendering string of all scopes
---@return LeftOut[] left_out in the memory's order
function capacity.left_out(project, rendering)
  local max_chars = project.settings.maxMemoryChars
  if text.length(rendering) <= max_chars then
    return {}
  end
  local items = briefing_items.of((redact.text(project, rendering)))
  local given = capacity.within(items, capacity.rank(project, items, policy.preview), max_chars)
  return tables.filter_map(briefing_items.except(items, given), function(item)
    return { id = item.id, text = item.text }
  end)
end

---Changes the memory as `scopes.apply` does, and puts what is new ahead of older entries.
---@param project Project
---@param author Author
---@param wanted Patch already redacted
---@param scope Scope?
---@return Admitted
function capacity.admit(project, author, wanted, scope)
  local may_grow = patch.count(wanted) > #wanted.retire
  local before = may_grow and capacity.left_out(project, scopes.read(project).text)
  local written = scopes.apply(project, author, wanted, scope) --[[@as Admitted]]
  written.gave_way, written.left_out = {}, {}
  if before and written.changed then
    recent.note(written.done)
    written.left_out = capacity.left_out(project, scopes.read(project).text)
    written.gave_way = briefing_items.except(written.left_out, tables.by_key(before, "id"))
  end
  return written
end

---For a person, such as `2 entries: 1f0c9a2e "Use tabs.", 77b0c3d1 "Use pnpm."`.
---@param entries LeftOut[]
---@return string
function capacity.name(entries)
  local names = tables.filter_map(tables.first(entries, NAMED), function(entry)
    return entry.id .. " " .. text.quote(text.ellipsize(entry.text, NAMED_CHARS))
  end)
  if #entries > NAMED then
    table.insert(names, ("and %d more"):format(#entries - NAMED))
  end
  return text.count(#entries, "entry", "entries") .. ": " .. table.concat(names, ", ")
end

---@param gave_way LeftOut[]?
---@param left_out LeftOut[]? named if the room that was left has sufficed this time
---@return string? note for a person, without a full stop
function capacity.note(gave_way, left_out)
  local full = "the memory is full (maxMemoryChars); nothing is deleted, but agents %s get %s"
  if gave_way and gave_way[1] then
    return full:format("no longer", capacity.name(gave_way))
  elseif left_out and left_out[1] then
    return full:format("do not", capacity.name(left_out))
  end
  return nil
end

return capacity
