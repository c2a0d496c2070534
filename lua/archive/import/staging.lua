-- The two jobs of an import: drafting a log's files, and publishing those that are drafted.
local archive_header = require("hosts.transcript.archive_header")
local draft = require("archive.draft")
local failure = require("base.failure")
local fs = require("base.fs")
local growth = require("archive.growth")
local hosts = require("hosts")
local index = require("archive.index")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local rescue = require("archive.rescue")
local shared = require("core.shared")
local store = require("archive.store")
local text = require("base.text")
local transcript = require("archive.transcript")

---@class StagedLog
---@field archive Archive
---@field jsonl? string a draft, unless this is a dry run
---@field markdown? string likewise
---@field events integer
---@field added? integer how many of them the archive lacked, if there was one
---@field unknown? table<string, integer> see TranscriptProgress
---@field started integer
---@field is_native? boolean see SessionHeader
---@field clues TitleClues
---@field dropped integer lines left out
---@field warning? string
---@field entry? IndexEntry its line in the index, once it has a title

local staging = {}

---@param staged StagedLog
---@param salvage boolean?
---@return fun(damage: JsonlDamage)
local function damage_handler(staged, salvage)
  local first
  return function(damage)
    if not (salvage or damage.torn) then
      local hint = "`watchkeep import --salvage` keeps the other lines"
      failure.raise("line %d %s; %s", damage.line, damage.problem, hint)
    end
    first, staged.dropped = first or damage, staged.dropped + 1
    if first.torn then
      staged.warning = ("dropped line %d, the last, which was cut off"):format(first.line)
    else
      local count = text.count(staged.dropped, "damaged line")
      staged.warning = ("dropped %s, starting with line %d"):format(count, first.line)
    end
  end
end

---Also removes the session's folder, if nothing else is in it.
---@param staged StagedLog
local function discard(staged)
  draft.discard(staged.jsonl)
  draft.discard(staged.markdown)
  fs.rmdir(staged.archive.folder)
end

---@param input ImportInput
---@return string
local function progress_key(input)
  return "import " .. input.path
end

---How far a job has got with `stage`, if its options say `watched`.
---@param input ImportInput
---@return integer
function staging.bytes_read(input)
  return math.tointeger(tonumber(shared.get(progress_key(input)) or "")) or 0
end

---@param input ImportInput
---@param options ImportOptions
---@param staged StagedLog
---@return TranscriptOrder
local function order_for(input, options, staged)
  local order = { on_damage = damage_handler(staged, options.salvage) }
  if options.watched then
    function order.on_progress(bytes)
      shared.set(progress_key(input), tostring(bytes))
    end
  end
  return order
end

---@param project Project
---@param input ImportInput
---@param options ImportOptions
---@param staged StagedLog is filled in
local function write_drafts(project, input, options, staged)
  local archive, header = staged.archive, assert(input.header)
  local order = order_for(input, options, staged)
  if not options.dry_run then
    store.prepare(project, archive)
    local start = header.is_native and archive_header.render(header) or ""
    staged.jsonl = draft.create(archive.jsonl, start)
    if options.markdown then
      staged.markdown = draft.create(archive.markdown, transcript.head(header))
    end
  end
  order.copy, order.markdown = staged.jsonl, staged.markdown
  local progress = transcript.write(input, header, order)
  staged.events, staged.clues, staged.unknown = progress.events, progress.clues, progress.unknown
end

---@param source LogSource
---@param header SessionHeader its own
---@param path string an archive's JSONL, or its draft
---@param order TranscriptOrder
---@return TranscriptProgress progress of the records that it lacks
local function write_lacking(source, header, path, order)
  local archived <close> = failure.check(jsonl.open(path, { torn = true }))
  order.is_wanted = growth.comparer(archived, hosts.named(header.host))
  return transcript.write(source, header, order)
end

local function ignore() end

---The one that starts earlier comes first: a backup may hold what the host has since pruned.
---@param input ImportInput
---@param archived SessionHeader
---@param staged StagedLog gets a draft with the records of the input and of the archive
---@return SessionHeader header the draft's
local function draft_both(input, archived, staged)
  local path, header = staged.archive.jsonl, assert(input.header)
  if header.started >= archived.started then
    staged.jsonl = draft.copy(path)
    write_lacking(input, header, path, { copy = staged.jsonl, on_damage = ignore })
    return archived
  end
  staged.jsonl = draft.create(path, archive_header.render(header))
  transcript.write(input, header, { copy = staged.jsonl, on_damage = ignore })
  write_lacking(
    { path = path },
    archived,
    staged.jsonl,
    { copy = staged.jsonl, on_damage = ignore }
  )
  return log.header({ path = staged.jsonl })
end

---Drafts the archive with the records that it lacks.
---@param project Project
---@param input ImportInput
---@param options ImportOptions
---@param staged StagedLog is filled in
---@return string? why_not
local function write_additions(project, input, options, staged)
  local archive, own = staged.archive, assert(input.header)
  local _, header = log.host_of(archive.jsonl)
  if not (header and growth.is_possible(header, own)) then
    return "already archived in another form; --replace takes this one, and keeps that one beside it"
  end
  local lacking = write_lacking(input, own, archive.jsonl, order_for(input, options, staged))
  local has_page = fs.kind(archive.markdown) == "file"
  if lacking.events == 0 and (has_page or not options.markdown) then
    return "already archived"
  end
  staged.added, staged.unknown = lacking.events, lacking.unknown
  if not options.dry_run then
    store.prepare(project, archive)
    header = draft_both(input, header, staged)
    if options.markdown then
      staged.markdown = draft.create(archive.markdown, transcript.head(header))
    end
  end
  local order = { markdown = staged.markdown, on_damage = ignore }
  local progress = transcript.write({ path = staged.jsonl or archive.jsonl }, header, order)
  staged.events = progress.events + (staged.jsonl and 0 or lacking.events)
  staged.clues, staged.started = progress.clues, header.started
  return nil
end

---Validates the whole log while drafting its files. No archive changes yet.
---@param project Project
---@param input ImportInput
---@param options ImportOptions
---@return StagedLog? staged
---@return string? why_not
function staging.stage(project, input, options)
  local archive, header = assert(input.archive), assert(input.header)
  local staged = { archive = archive, dropped = 0, events = 0, clues = {} }
  staged.started, staged.is_native = header.started, header.is_native
  local adds = header.is_native and not options.replace and fs.kind(archive.jsonl) == "file"
  local ok, result =
    failure.try(adds and write_additions or write_drafts, project, input, options, staged)
  if not ok then
    if staged.jsonl then
      discard(staged)
    end
    error(result, 0)
  elseif result then
    return nil, result
  end
  local stored_title = header.is_native and hosts.named(header.host).stored_title
  staged.clues.given = stored_title and stored_title(input, header) or staged.clues.given
  return staged
end

---@param staged StagedLog
local function publish_page(staged)
  local page = staged.archive.markdown
  if staged.markdown then
    draft.publish(staged.markdown, page)
  elseif fs.kind(page) == "file" then
    failure.check(fs.unlink(page))
  end
end

---@param staged StagedLog
---@param replace boolean?
---@return string? rescued
local function publish_log(staged, replace)
  local path = staged.archive.jsonl
  -- Without a page an archive looks unfinished, but a live session may be further on than this log.
  -- And a host may have pruned its own log since.
  local rescued
  if not replace or staged.is_native then
    rescued = rescue.keep_if_unique(path, staged.jsonl)
  end
  draft.publish(staged.jsonl, path)
  return rescued
end

---The logs share one write of the index. Each JSONL comes last, because it is what makes a session
---count as archived.
---@param project Project
---@param logs StagedLog[]
---@param options ImportOptions
---@return { problem: string?, rescued: string? }[] one for each log; `rescued` reports a JSONL kept aside
function staging.publish(project, logs, options)
  local outcomes, entries = {}, {}
  for position, staged in ipairs(logs) do
    local ok, problem = failure.try(publish_page, staged)
    if ok then
      table.insert(entries, staged.entry)
    else
      outcomes[position] = { problem = problem.message }
    end
  end
  local listed, unlisted = failure.try(index.update, project, entries)
  for position, staged in ipairs(logs) do
    if not outcomes[position] then
      local ok, result = listed, unlisted
      if listed then
        ok, result = failure.try(publish_log, staged, options.replace)
      end
      outcomes[position] = ok and { rescued = result } or { problem = result.message }
    end
    if outcomes[position].problem then
      discard(staged)
    end
  end
  return outcomes
end

return staging
