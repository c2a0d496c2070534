-- Search results for people, for programs and for a model.
local framing = require("model.framing")
local json = require("base.json")
local passages = require("search.passages")
local policy = require("policy")
local snippet = require("search.snippet")
local tables = require("base.tables")
local text = require("base.text")

local present = {}

local MAX_TOOL_RESULT_CHARS = 12000
local TAGS = tables.set({ passages.RESULTS_TAG, "project-memory", "project-context" })
local HIGHLIGHT, BOLD, PLAIN = "\27[1;33m", "\27[1m", "\27[0m"
local SPEAKERS =
  { user = "user", assistant = "assistant", call = "tool call", tool = "tool result" }

---@param hit Hit
---@return string
local function origin_of(hit)
  local parts = { hit.session or hit.kind .. (hit.skill and " " .. hit.skill or "") }
  parts[#parts + 1] = hit.date
  parts[#parts + 1] = hit.title
  return text.printable(text.collapse(table.concat(parts, " · ")))
end

---@param hit Hit
---@param styled boolean?
---@return string
local function describe(hit, styled)
  local place = hit.path .. (hit.line and ":" .. hit.line or "")
  return ("%s\n  %s%s\n  %s"):format(
    styled and BOLD .. origin_of(hit) .. PLAIN or origin_of(hit),
    hit.role and SPEAKERS[hit.role] .. ": " or "",
    snippet.printable(hit.marked, styled and HIGHLIGHT or "", styled and PLAIN or ""),
    text.printable(text.collapse(place))
  )
end

---@param found Found
---@param styled? boolean for a terminal
---@return string printable
function present.text(found, styled)
  local blocks = tables.map(found.hits, function(hit)
    return describe(hit, styled)
  end)
  blocks[1] = blocks[1] or "No matches."
  if found.behind > 0 then
    local notice =
      "The index is still behind (%s to go), so there may be more. Search again shortly."
    blocks[#blocks + 1] = notice:format(text.count(found.behind, "file"))
  end
  for _, problem in ipairs(found.problems) do
    blocks[#blocks + 1] = "Not searched to its end: " .. text.printable(problem)
  end
  return table.concat(blocks, "\n\n")
end

---@param found Found
---@return table
function present.data(found)
  local hits = tables.map(found.hits, function(hit)
    local plain = tables.merge({ session = json.null }, hit)
    plain.marked = nil
    return plain
  end)
  return { hits = hits, behind = found.behind, problems = found.problems }
end

---@param value string?
---@return string?
local function escaped(value)
  return value and text.escape(value)
end

---@param project Project
---@param found Found
---@return string
function present.tool_result(project, found)
  local hits = tables.map(found.hits, function(hit)
    return {
      kind = hit.kind,
      session = escaped(hit.session),
      skill = escaped(hit.skill),
      title = escaped(hit.title),
      date = hit.date,
      path = escaped(hit.path),
      line = hit.line,
      role = hit.role,
      snippet = escaped(hit.snippet),
    }
  end)
  local facts = { hits = hits, behind = found.behind, unreadable = #found.problems }
  local wording = policy.decide(project, "prompts/search", facts).text
  -- Escaped before the cut too, since escapes lengthen the text.
  wording = text.ellipsize(framing.escape_tags(wording, TAGS), MAX_TOOL_RESULT_CHARS)
  return framing.enclose(passages.RESULTS_TAG, wording, TAGS)
end

return present
