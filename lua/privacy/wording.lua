-- What a person is told of a private session.
local shell = require("base.shell")
local tables = require("base.tables")
local text = require("base.text")

local wording = {}

local MAX_ENTRY_CHARS = 200
local TRACES = {
  archive = "its archive",
  search = "the search index, which is built anew",
  pending = "its conversation that waited for a memory pass",
  held = "memory that waited for your review",
  quotations = "the quotations that `memory why` had from it",
  context = "CONTEXT.md",
  handoff = "HANDOFF.md",
  backup = "the copy of its log that a repair had kept",
  decisions = "the project's log of policy decisions",
}

---@param id string
---@return string
function wording.notice(id)
  local said = "Session %s is private: nothing of it is archived, learned, indexed or imported."
  return said:format(text.printable_line(id))
end

---@param id string
---@return string
function wording.undone(id)
  local said = "Session %s is no longer private. Its next turn, or an import, archives all of it."
  return said:format(text.printable_line(id))
end

---@param item { project: string }
---@param report PrivacyReport
---@return string option that makes a command work on the item's project
local function place_of(item, report)
  return item.project == report.root and "" or " --project " .. shell.word(item.project)
end

---@param report PrivacyReport
---@return string[]
local function learned_lines(report)
  if not (report.learned[1] or report.candidates[1]) then
    return { "The memory has nothing from it." }
  end
  local lines = { "This was learned from it before, and stays until you remove it:" }
  for _, entry in ipairs(report.learned) do
    table.insert(lines, "  " .. text.quote(text.ellipsize(entry.text, MAX_ENTRY_CHARS)))
    table.insert(
      lines,
      ("    watchkeep memory forget %s%s"):format(entry.id, place_of(entry, report))
    )
  end
  for _, candidate in ipairs(report.candidates) do
    table.insert(lines, "  The candidate for a skill " .. candidate.name)
    table.insert(
      lines,
      "    watchkeep skills reject " .. candidate.name .. place_of(candidate, report)
    )
  end
  return lines
end

---@param report PrivacyReport
---@return string
function wording.made(report)
  local lines = { wording.notice(report.session) }
  if report.descendants[1] then
    local ids = text.printable_line(table.concat(report.descendants, ", "))
    table.insert(lines, ("So are the sessions that come from it: %s."):format(ids))
  end
  if report.erased[1] then
    local traces = tables.filter_map(report.erased, function(trace)
      return TRACES[trace]
    end)
    table.insert(lines, ("Erased: %s."):format(table.concat(traces, "; ")))
  else
    table.insert(lines, "Nothing of its conversation was found stored.")
  end
  tables.extend(lines, learned_lines(report))
  if report.erased[1] then
    table.insert(
      lines,
      "A skill does not say which session it comes from; `watchkeep skills` lists all."
    )
  end
  for _, problem in ipairs(report.problems) do
    table.insert(lines, "Not erased: " .. problem)
  end
  if report.problems[1] then
    table.insert(lines, "Mend that, then run: watchkeep private " .. shell.word(report.session))
  end
  table.insert(lines, "Its host still keeps a log of its own.")
  return table.concat(lines, "\n")
end

return wording
