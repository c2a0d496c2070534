-- Erases what is stored of sessions' conversations. It blocks.
local archive_erase = require("archive.erase")
local archives = require("archive.store")
local backlog = require("memory.backlog")
local backups = require("compat.repair.backups")
local context = require("memory.context")
local decisions = require("policy.decisions")
local erase_search = require("search.erase")
local failure = require("base.failure")
local handoff_file = require("handoff.file")
local held = require("memory.held")
local lineage = require("handoff.lineage")
local person = require("session.person")
local sources = require("memory.sources")
local successors = require("handoff.successors")
local tables = require("base.tables")
local text = require("base.text")
local wording = require("privacy.wording")

---@alias Trace "archive"|"search"|"pending"|"held"|"quotations"|"context"|"handoff"|"backup"|"decisions"

local traces = {}

local ORDER = {
  "archive",
  "search",
  "pending",
  "held",
  "quotations",
  "context",
  "handoff",
  "backup",
  "decisions",
}

---Each says whether, or how much, it found.
---@type table<Trace, fun(project: Project, id: string): boolean|integer>
local IN_A_PROJECT = {
  archive = archive_erase.run,
  pending = backlog.erase,
  held = held.erase,
  context = context.withdraw,
  handoff = handoff_file.withdraw,
}

---News can quote a reply that was held.
---@param project Project
---@param ids table<string, true>
local function withdraw_news(project, ids)
  person.withdraw(project, function(news)
    return ids[news.session] and not text.starts_with(news.text, wording.notice(news.session))
  end)
end

---What fails stops nothing else.
---@param projects Project[]
---@param ids string[]
---@return Trace[] erased
---@return string[] problems
---@return table<string, true> clones_used the main roots of the projects that held something
function traces.erase(projects, ids)
  local found, problems = {}, {}
  ---@param trace Trace?
  ---@param action function
  ---@return boolean had_any
  local function attempt(trace, action, ...)
    local ok, outcome = failure.try(action, ...)
    local had_any = ok and outcome and outcome ~= 0
    if not ok then
      problems[outcome.message] = true
    elseif had_any and trace then
      found[trace] = true
    end
    return had_any
  end

  local clones_used = {}
  for _, project in ipairs(projects) do
    attempt(nil, withdraw_news, project, tables.set(ids))
    for _, id in ipairs(ids) do
      for trace, erase in pairs(IN_A_PROJECT) do
        if attempt(trace, erase, project, id) then
          clones_used[project.main_root] = true
        end
      end
    end
  end
  for _, project in ipairs(projects) do
    if project.root == project.main_root and attempt("quotations", sources.erase, project, ids) then
      clones_used[project.main_root] = true
    end
  end
  for _, project in ipairs(projects) do
    if clones_used[project.main_root] then
      attempt("decisions", decisions.erase, project)
    end
  end
  for _, id in ipairs(ids) do
    attempt("backup", backups.erase, id)
  end
  attempt("search", erase_search, archives.names_of(projects[1], ids))
  attempt(nil, lineage.erase, ids)
  attempt(nil, successors.erase_titles, ids)
  local erased = tables.filter(ORDER, function(trace)
    return found[trace]
  end)
  return erased, tables.sorted_keys(problems), clones_used
end

return traces
