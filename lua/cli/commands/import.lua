local async = require("base.async")
local failure = require("base.failure")
local filepath = require("base.filepath")
local import = require("archive.import")
local terminal = require("operation.terminal")
local text = require("base.text")

local BAR_WIDTH = 20

---@param path string
---@param done integer
---@param total integer
---@param bytes_read integer
local function show_progress(path, done, total, bytes_read)
  local filled = BAR_WIDTH * done // total
  local bar = ("#"):rep(filled) .. ("-"):rep(BAR_WIDTH - filled)
  local name, read = text.escape(filepath.name(path)), bytes_read // 1000000
  terminal.show_progress(("[%s] %d/%d %s: %d MB"):format(bar, done + 1, total, name, read))
end

---@param call Call
---@return Outcome
local function run(call)
  local flags = call.options
  if #call.words == 0 and not flags["from-dsh"] then
    failure.usage("expected PATH… or --from-dsh")
  end
  ---@type ImportOptions
  local options = {
    markdown = not flags["no-md"],
    replace = flags.replace == true,
    dry_run = flags["dry-run"] == true,
    salvage = flags.salvage == true,
    from_dsh = flags["from-dsh"] == true,
  }
  local on_progress = not flags.quiet and show_progress or nil
  local report = async.block_on(import.run, call.project, call.words, options, on_progress)
  if on_progress then
    terminal.show_progress("")
  end

  for _, complaint in ipairs(import.complaints(report, options.from_dsh)) do
    io.stderr:write("watchkeep: ", text.printable(complaint), "\n")
  end
  local lines = flags.quiet and {} or import.outcomes(report)
  local summary = ("%d created, %d skipped, %d failed"):format(
    report.created,
    report.skipped,
    report.failed
  )
  lines[#lines + 1] = summary .. (options.dry_run and " (dry run: nothing was written)" or "")
  return { data = report, text = table.concat(lines, "\n"), failed = not import.succeeded(report) }
end

---@type Command
return {
  summary = "Archive exported or stored session logs in the project",
  details = "A PATH is a .zip export, a .jsonl or .jsonl.zstd log, or a folder of them.",
  words = "[PATH…]",
  options = {
    { name = "from-dsh", help = "Import the sessions that DSH has stored for this project" },
    { name = "replace", help = "Replace sessions that are already archived" },
    { name = "salvage", help = "Keep the valid lines of a damaged log" },
    { name = "no-md", help = "Write the JSONL and the index, but no session.md" },
    { name = "dry-run", help = "Validate and report, but write nothing" },
    { name = "quiet", help = "Print only problems and the summary" },
  },
  json = { created = 0, skipped = 0, failed = 0, results = {}, missing = {} },
  run = run,
}
