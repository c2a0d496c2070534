-- Words a briefing for hooks, each of which has room for only a part: what has changed comes first,
-- and then whole entries that are still owed. It blocks, so memory/briefing.lua runs it in a job.
local briefing_items = require("memory.briefing_items")
local briefing_text = require("memory.briefing_text")
local capacity = require("memory.capacity")
local context = require("memory.context")
local framing = require("model.framing")
local own_changes = require("memory.own_changes")
local policy = require("policy")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---How far a session's briefing has got.
---@class Progress
---@field told { id: string, section: string, text: string }[] the entries that it has
---@field owed string[] the ids of those to come, the most wanted first
---@field withheld string[] the ids of those that are too long, or over `maxMemoryChars`
---@field context_owed string[] like `owed`
---@field introduced table<string, boolean> whether it has had the preface of the memory, and of the context

local briefing_parts = {}

local SEPARATOR = "\n\n"

local among, except, ids_of = briefing_items.among, briefing_items.except, briefing_items.ids_of

---Escaped before it is split, so that an entry has the same id when read back from a transcript.
---@param source string
---@return BriefingItem[]
local function items_of(source)
  return briefing_items.of(framing.escape_tags(source, briefing_text.TAGS))
end

---@param project Project
---@return BriefingItem[]
local function context_items(project)
  local working = redact.text(project, context.read(project).text)
  return items_of(briefing_text.without_title(working, context.TITLE))
end

---@param items BriefingItem[]
---@param ids string[]
---@return BriefingItem[] found in the order of the ids
local function find(items, ids)
  local by_id = tables.by_key(items, "id")
  return tables.filter_map(ids, function(id)
    return by_id[id]
  end)
end

---@param progress Progress
---@param items BriefingItem[]
local function mark_told(progress, items)
  for _, item in ipairs(items) do
    table.insert(progress.told, { id = item.id, section = item.section, text = item.text })
  end
end

---@param project Project
---@param items BriefingItem[]
---@return BriefingItem[] short those that one hook can carry, in any language
local function deliverable(project, items)
  return tables.filter(items, function(item)
    return #briefing_items.render({ item }, { [item.id] = true })
      <= tuning.memory(project).hook_entry_bytes
  end)
end

---Puts entries that the session has never had in line, or holds them back.
---@param project Project
---@param progress Progress
---@param items BriefingItem[] the memory's
---@param new BriefingItem[] those of them
local function owe(project, progress, items, new)
  if not new[1] then
    return
  end
  local ranked = capacity.rank(project, items)
  local given = capacity.within(items, ranked, project.settings.maxMemoryChars)
  local allowed = tables.by_key(deliverable(project, among(new, given)), "id")
  tables.extend(progress.owed, ids_of(among(ranked, allowed)))
  tables.extend(progress.withheld, ids_of(except(new, allowed)))
end

---@param project Project
---@param items BriefingItem[] the memory's
---@param inherited string what hooks have already told the session
---@return Progress
local function begin(project, items, inherited)
  local progress = { told = {}, owed = {}, withheld = {}, context_owed = {}, introduced = {} }
  for _, part in ipairs(framing.contents("project-memory", inherited)) do
    progress.introduced.memory = true
    mark_told(progress, items_of(part))
  end
  local has = tables.by_key(progress.told, "id")
  for _, item in ipairs(items) do
    if not has[item.id] and inherited:find(text.escape(item.text) .. '"\n', 1, true) then
      has[item.id] = item -- from the news of a change
      mark_told(progress, { item })
    end
  end
  owe(project, progress, items, except(items, has))
  if not framing.contents("project-context", inherited)[1] then
    progress.context_owed = ids_of(deliverable(project, context_items(project)))
  end
  return progress
end

---News that does not fit is not lost: a removal waits, and an addition is owed.
---@param project Project
---@param progress Progress
---@param items BriefingItem[] the memory's
---@param room integer
---@param session string whose own changes it knows of without being told
---@return string? notice
---@return boolean is_whole no removal waits
local function tell_news(project, progress, items, room, session)
  local all_removed = except(progress.told, tables.by_key(items, "id"))
  local met = tables.set(tables.extend(ids_of(progress.told), progress.owed))
  local all_added = except(items, tables.merge(met, tables.set(progress.withheld)))
  local removed = own_changes.news_among(project, session, all_removed, "removed")
  local added = own_changes.news_among(project, session, all_added, "added")
  local own_removed = except(all_removed, tables.by_key(removed, "id"))
  progress.told = except(progress.told, tables.by_key(own_removed, "id"))
  mark_told(progress, except(all_added, tables.by_key(added, "id")))
  local count = #removed + #added
  while count > 0 do
    local gone = tables.first(removed, count)
    local new = tables.first(added, count - #gone)
    local notice = briefing_text.news(project, new, gone)
    if text.length(notice) <= room then
      progress.told = except(progress.told, tables.by_key(gone, "id"))
      mark_told(progress, new)
      owe(project, progress, items, except(added, tables.by_key(new, "id")))
      return notice, #gone == #removed
    end
    count = count // 2
  end
  owe(project, progress, items, added)
  return nil, #removed == 0
end

---One of the two documents, as far as it is owed.
---@class Debt
---@field name "memory"|"context"
---@field items BriefingItem[] all that it has
---@field owed BriefingItem[]
---@field withheld integer
---@field paths string[] of its files
---@field has_tool? boolean as in `Briefed`

---Words as many of the owed entries as fit, and says how many remain.
---@param project Project
---@param progress Progress
---@param debt Debt
---@param room integer chars, with a separator before the section
---@return string? section
---@return table<string, true> taken
local function word_debt(project, progress, debt, room)
  local is_introduced = progress.introduced[debt.name]
  if not debt.owed[1] and (is_introduced or debt.withheld == 0) then
    return nil, {}
  end
  local words = tuning.briefing_part(project)
  local preface = is_introduced and words.continued
    or policy.decide(project, "prompts/briefing", { updates = 0, has_tool = debt.has_tool })[debt.name]
  ---@param body string
  ---@param left_out integer
  ---@return string
  local function frame(body, left_out)
    local path = table.concat(tables.filter_map(debt.paths, text.quote), ", ")
    local rest = tuning.fill(words.rest, { count = left_out, path = path })
    return briefing_text.section(project, debt.name, preface, body)
      .. (left_out > 0 and SEPARATOR .. rest or "")
  end
  room = room - text.length(SEPARATOR .. frame("", #debt.owed + debt.withheld))
  local taken = briefing_items.take(debt.owed, room)
  local left = except(debt.owed, taken)
  if room < 0 or (debt.owed[1] and #left == #debt.owed) then
    return nil, {}
  end
  return frame(briefing_items.render(debt.items, taken), #left + debt.withheld), taken
end

---@param project Project
---@param progress Progress
---@param items BriefingItem[] the memory's
---@param paths string[] of its files
---@param room integer
---@param briefed Briefed
---@return string[] sections
local function tell_owed(project, progress, items, paths, room, briefed)
  local working = progress.context_owed[1] and context_items(project) or {}
  ---@type Debt
  local of_memory = {
    name = "memory",
    items = items,
    owed = find(items, progress.owed),
    withheld = #find(items, progress.withheld),
    has_tool = briefed.has_tool,
    paths = paths,
  }
  ---@type Debt
  local of_context = {
    name = "context",
    items = working,
    owed = find(working, progress.context_owed),
    withheld = #working - #deliverable(project, working),
    paths = { context.path(project) },
  }
  ---@param section string?
  ---@return integer
  local function size(section)
    return section and text.length(SEPARATOR .. section) or 0
  end
  -- The context is sure of its share, and gets more if the memory leaves more.
  local share = math.floor(room * tuning.memory(project).hook_context_share)
  local context_section, context_taken = word_debt(project, progress, of_context, share)
  local memory_section, taken =
    word_debt(project, progress, of_memory, room - size(context_section))
  if room - size(memory_section) > share then
    context_section, context_taken =
      word_debt(project, progress, of_context, room - size(memory_section))
  end

  mark_told(progress, among(of_memory.owed, taken))
  progress.owed = ids_of(except(of_memory.owed, taken))
  progress.context_owed = ids_of(except(of_context.owed, context_taken))
  progress.introduced.memory = progress.introduced.memory or memory_section ~= nil
  progress.introduced.context = progress.introduced.context or context_section ~= nil
  return tables.extend({ memory_section }, { context_section })
end

---@param project Project
---@param progress Progress? nil for a session that has no record
---@param inherited string what hooks have told such a session already
---@param max_chars integer
---@param briefed Briefed
---@return { text: string, progress: Progress, is_complete: boolean }
function briefing_parts.next(project, progress, inherited, max_chars, briefed)
  local readable, paths = briefing_text.current(project)
  local items = items_of(readable or "")
  progress = progress or begin(project, items, inherited .. "\n")
  local notice, has_all_news = nil, true
  if readable then
    notice, has_all_news = tell_news(project, progress, items, max_chars, briefed.session)
  end
  local sections =
    tell_owed(project, progress, items, paths, max_chars - text.length(notice or ""), briefed)
  return {
    text = table.concat(tables.extend({ notice }, sections), SEPARATOR),
    progress = progress,
    is_complete = has_all_news and not (progress.owed[1] or progress.context_owed[1]),
  }
end

return briefing_parts
