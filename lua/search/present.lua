-- Search results for programs and for a model.
local framing = require("model.framing")
local json = require("base.json")
local passages = require("search.passages")
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

local present = {}

local TAGS = tables.set({ passages.RESULTS_TAG, "project-memory", "project-context" })
local TEXT_FACTS = { "kind", "session", "skill", "title", "date", "path", "role", "snippet" }

---@param found Found
---@return table
function present.data(found)
  local hits = tables.filter_map(found.hits, function(hit)
    local plain = tables.merge({ session = json.null }, hit)
    plain.marked = nil
    return plain
  end)
  return { hits = hits, behind = found.behind, problems = found.problems }
end

---@param project Project
---@param found Found
---@return string
function present.tool_result(project, found)
  local hits = tables.filter_map(found.hits, function(hit)
    ---@type table<string, any>
    local shown = { line = hit.line, abandoned = hit.abandoned }
    for _, key in ipairs(TEXT_FACTS) do
      shown[key] = hit[key] and text.escape(hit[key])
    end
    return shown
  end)
  local facts = { hits = hits, behind = found.behind, unreadable = #found.problems }
  local wording = policy.decide(project, "prompts/search", facts).text
  -- Escaped before the cut too, since escapes lengthen the text.
  wording = text.ellipsize(framing.escape_tags(wording, TAGS), tuning.search(project).result_chars)
  return framing.enclose(passages.RESULTS_TAG, wording, TAGS)
end

return present
