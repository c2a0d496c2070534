-- Imports session logs. Several are drafted at once, on threads, but they are published in input
-- order, so the outcome does not depend on which thread was quicker.
local async = require("base.async")
local clock = require("base.clock")
local failure = require("base.failure")
local fs = require("base.fs")
local gather = require("archive.gather")
local hosts = require("hosts")
local index = require("archive.index")
local job = require("base.job")
local staging = require("archive.import.staging")
local store = require("place.store")
local superseded = require("archive.import.superseded")
local tables = require("base.tables")
local text = require("base.text")
local title = require("archive.title")

---@class ImportOptions
---@field markdown boolean
---@field replace? boolean
---@field dry_run? boolean
---@field salvage? boolean
---@field from_hosts? string[] also take the logs that these hosts have stored for the project
---@field watched? boolean someone follows its progress

---@class ImportResult
---@field path string
---@field status "created"|"skipped"|"failed"
---@field session? string the safe id
---@field events? integer
---@field added? integer how many of them are new, if the session was archived before
---@field unknown? integer records of kinds that this release does not know; they were kept
---@field dropped? integer damaged lines that were left out
---@field message? string why it was skipped or failed
---@field warnings string[]

---@class ImportReport
---@field created integer
---@field skipped integer
---@field failed integer
---@field results ImportResult[]
---@field missing string[]

local import = {}

-- Each holds one line at a time, so this is also the multiple of the longest line in memory.
local WORKERS = 3
local PROGRESS_EVERY_MS = 100
local UNKNOWN_KINDS_CHARS = 200

---@async
---@param project Project
---@param input ImportInput
---@param options ImportOptions
---@param claimed boolean an earlier input has the same id, and is sound
---@return StagedLog? staged
---@return string? why_not
local function stage(project, input, options, claimed)
  failure.check(not input.problem, input.problem)
  if input.privacy then
    return nil, input.privacy
  elseif input.superseded_by then
    return nil, input.superseded_by .. " is a later copy of the same session"
  end
  local archive, header = assert(input.archive), assert(input.header)
  if header.is_empty then
    return nil, "it holds no conversation"
  elseif claimed then
    return nil, "an earlier input has the same session"
  end
  failure.check(store.check(project, archive.jsonl))
  local archived = fs.kind(archive.jsonl) == "file"
    and (not options.markdown or fs.kind(archive.markdown) == "file")
  if archived and not (options.replace or header.is_native) then
    return nil, "already archived"
  end
  return job.run("archive.import.staging", "stage", project, input, options)
end

---@param project Project
---@param inputs ImportInput[]
---@param options ImportOptions
---@return Future[] outcomes of `stage`, one for each input
local function start_staging(project, inputs, options)
  local outcomes, taken = {}, 0
  ---@type table<string, Future> whether any input so far has been drafted, by safe id
  local claims = {}
  for position = 1, #inputs do
    outcomes[position] = async.future()
  end
  ---@async
  local function work()
    while taken < #inputs do
      taken = taken + 1
      local input, outcome = inputs[taken], outcomes[taken]
      local id = input.archive and input.archive.id or ""
      local earlier, claim = claims[id], async.future()
      claims[id] = claim
      local claimed = earlier ~= nil and earlier:get()
      local ok, staged, why_not = failure.try(stage, project, input, options, claimed)
      outcome:settle(ok, staged, why_not)
      claim:settle(true, claimed or (ok and staged ~= nil))
    end
  end
  for _ = 1, WORKERS do
    async.spawn(work)
  end
  return outcomes
end

---@param result ImportResult
---@param counts table<string, integer> by kind
local function note_unknown(result, counts)
  local kinds, total = tables.sorted_keys(counts), 0
  for _, count in pairs(counts) do
    total = total + count
  end
  local named = text.ellipsize(text.escape(table.concat(kinds, ", ")), UNKNOWN_KINDS_CHARS)
  result.unknown = total
  table.insert(result.warnings, ("kept %s (%s)"):format(text.count(total, "unknown record"), named))
end

---@async
---@param project Project
---@param input ImportInput
---@param options ImportOptions
---@param outcome Future
---@return ImportResult result as it will be if publishing succeeds
---@return StagedLog? staged what there is to publish
local function conclude(project, input, options, outcome)
  local result = { path = input.path, session = input.archive and input.archive.id, warnings = {} }
  local ok, staged, why_not = failure.try(outcome.get, outcome)
  if not ok then
    result.status, result.message = "failed", staged.message
    return result
  elseif not staged then
    result.status, result.message = "skipped", why_not
    return result
  end
  result.status, result.events, result.dropped = "created", staged.events, staged.dropped
  result.added, result.warnings[1] = staged.added, staged.warning
  if staged.unknown then
    note_unknown(result, staged.unknown)
  end
  local newer = superseded.newer_sibling(input)
  if newer then
    table.insert(result.warnings, newer .. " beside it may hold more; import it with --replace")
  end
  if options.dry_run then
    return result
  end
  local name, withheld = title.of(project, staged.clues)
  if withheld then
    table.insert(result.warnings, "listed without its title: " .. withheld)
  end
  staged.entry = index.entry(staged.archive.id, clock.date(staged.started), name)
  staged.clues = {}
  return result, staged
end

---@async
---@param project Project
---@param logs StagedLog[]
---@param results ImportResult[] theirs, which are amended
---@param options ImportOptions
local function publish(project, logs, results, options)
  local outcomes = job.run("archive.import.staging", "publish", project, logs, options)
  for position, result in ipairs(results) do
    local outcome = outcomes[position]
    if outcome.rescued then
      table.insert(result.warnings, outcome.rescued)
    end
    if outcome.problem then
      result.status, result.message = "failed", outcome.problem
      result.events, result.dropped, result.added = nil, nil, nil
    end
  end
end

---@async
---@param project Project
---@param paths string[] files and folders
---@param options ImportOptions
---@param on_progress? fun(path: string, done: integer, total: integer, bytes_read: integer)
---@return ImportReport
function import.run(project, paths, options, on_progress)
  options = tables.merge(options, { watched = on_progress ~= nil })
  if not options.dry_run then
    gather.ensure(project)
  end
  local inputs, missing =
    job.run("archive.import.inputs", "gather", project, paths, options.from_hosts or {})
  local report = { created = 0, skipped = 0, failed = 0, results = {}, missing = missing }
  local outcomes = start_staging(project, inputs, options)
  local logs, results = {}, {}
  for position, input in ipairs(inputs) do
    if on_progress then
      repeat
        on_progress(input.path, position - 1, #inputs, staging.bytes_read(input))
      until outcomes[position]:wait(PROGRESS_EVERY_MS)
    end
    local result, staged = conclude(project, input, options, outcomes[position])
    report.results[position] = result
    if staged then
      table.insert(logs, staged)
      table.insert(results, result)
    end
    -- Writing the index costs more than drafting a short log, so all that are ready go together.
    local following = outcomes[position + 1]
    if #logs > 0 and not (following and following:is_settled()) then
      publish(project, logs, results, options)
      logs, results = {}, {}
    end
  end
  for _, result in ipairs(report.results) do
    report[result.status] = report[result.status] + 1
  end
  return report
end

---One line for each log that went in or was passed over.
---@param report ImportReport
---@return string[]
function import.outcomes(report)
  local lines = {}
  for _, result in ipairs(report.results) do
    if result.status ~= "failed" then
      local detail = result.message or text.count(result.events, "event")
      local verb = result.status ---@type string
      if result.added then
        verb, detail = "updated", ("%s, %d new"):format(detail, result.added)
      end
      table.insert(lines, ("%s %s from %s: %s"):format(verb, result.session, result.path, detail))
    end
  end
  return lines
end

---One line for each thing that went wrong.
---@param report ImportReport
---@param from_hosts? string[]
---@return string[]
function import.complaints(report, from_hosts)
  local lines = {}
  for _, path in ipairs(report.missing) do
    table.insert(lines, path .. ": no such file or folder")
  end
  for _, result in ipairs(report.results) do
    for _, warning in ipairs(result.warnings) do
      table.insert(lines, ("%s: warning: %s"):format(result.path, warning))
    end
    if result.status == "failed" then
      table.insert(lines, ("%s: %s"):format(result.path, result.message))
    end
  end
  if #report.results == 0 then
    local hint = "give .zip, .jsonl or .jsonl.zstd files, or their folder"
    local roots = tables.filter_map(from_hosts or {}, function(name)
      return hosts.named(name).store.root()
    end)
    if roots[1] then
      hint = ("none in %s ran in this project"):format(table.concat(roots, " or "))
    end
    table.insert(lines, "no session logs found; " .. hint)
  end
  return lines
end

---@param report ImportReport
---@return boolean
function import.succeeded(report)
  return #report.results > 0 and report.failed == 0
end

return import
