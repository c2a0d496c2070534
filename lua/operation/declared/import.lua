local failure = require("base.failure")
local filepath = require("base.filepath")
local flag = require("operation.catalog").flag
local tables = require("base.tables")
local text = require("base.text")

local BAR_WIDTH = 20

---@param report ImportReport
---@param verb string
---@return string
local function tally(report, verb)
  return ("%d %s, %d skipped, %d failed"):format(
    report.created,
    verb,
    report.skipped,
    report.failed
  )
end

---@param report ImportReport
---@return string
local function describe_in_session(report)
  local complaints = require("archive.import").complaints(report)
  return table.concat(tables.extend({ tally(report, "imported") }, complaints), "\n")
end

---@async
---@param arguments table<string, any>
---@param call Call
---@return Outcome
local function run(arguments, call)
  local import = require("archive.import")
  local paths, progress = arguments.paths or {}, not arguments.quiet and call.progress
  local from_hosts = tables.filter_map(require("hosts").all(), function(host)
    return arguments["from_" .. host.name] and host.name or nil
  end)
  if #paths == 0 and #from_hosts == 0 then
    failure.usage("expected PATH…, --from-claude, --from-codex or --from-dsh")
  end
  ---@type ImportOptions
  local options = {
    markdown = not arguments.no_md,
    replace = arguments.replace,
    dry_run = arguments.dry_run,
    salvage = arguments.salvage,
    from_hosts = from_hosts,
  }
  local function show_bar(path, done, total, bytes_read)
    local filled = BAR_WIDTH * done // total
    local bar = ("#"):rep(filled) .. ("-"):rep(BAR_WIDTH - filled)
    local name, read = text.escape(filepath.name(path)), bytes_read // 1000000
    call.progress(("[%s] %d/%d %s: %d MB"):format(bar, done + 1, total, name, read))
  end
  local report = import.run(call.project, paths, options, progress and show_bar or nil)
  if progress then
    progress("")
  end
  if call.session and report.failed > 0 then
    local said = "import: " .. describe_in_session(report)
    require("project.errors").record(call.project, "session-log", said)
  end
  local asked = tables.merge(options, { quiet = arguments.quiet })
  return { data = report, extra = asked, failed = not import.succeeded(report) }
end

---@type Operation
return {
  summary = "Archive exported or stored session logs in the project",
  details = "A PATH is a .zip export, a .jsonl, .jsonl.zstd or .jsonl.zst log, or a folder of them.",
  parameters = {
    { name = "paths", type = "list?", terminal = "[PATH…]", help = "Files and folders" },
    flag("from_claude", "Import the sessions that Claude Code has stored for this project"),
    flag("from_codex", "Import the sessions that Codex has stored for this project"),
    flag("from_dsh", "Import the sessions that DSH has stored for this project"),
    flag("replace", "Replace sessions that are already archived"),
    flag("salvage", "Keep the valid lines of a damaged log"),
    flag("no_md", "Write the JSONL and the index, but no session.md"),
    flag("dry_run", "Validate and report, but write nothing"),
    flag("quiet", "Print only problems and the summary"),
  },
  callers = "person",
  work = "waiting",
  json = { created = 0, skipped = 0, failed = 0, results = {}, missing = {} },
  slash = { "session-log import <path…>" },
  run = run,
  describe = function(report, call, asked)
    if call.view == "slash" then
      return describe_in_session(report)
    end
    local import = require("archive.import")
    local lines = asked.quiet and {} or import.outcomes(report)
    local note = asked.dry_run and " (dry run: nothing was written)" or ""
    table.insert(lines, tally(report, "created") .. note)
    local complaints = tables.filter_map(
      import.complaints(report, asked.from_hosts),
      function(complaint)
        return "watchkeep: " .. complaint
      end
    )
    return table.concat(lines, "\n"), complaints
  end,
}
