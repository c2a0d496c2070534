local committed = require("place.repository.committed")
local copies = require("memory.copies")
local filepath = require("base.filepath")
local job = require("base.job")
local journal = require("memory.journal")
local overview = require("memory.overview")
local tables = require("base.tables")

local COPIES_CHECKED = 20

---@param project Project
---@return Finding[]
local function tracked_records(project)
  local paths = { journal.path(project) }
  for _, kind in ipairs({ copies.JOURNAL, copies.BACKUP }) do
    for _, copy in ipairs(tables.first(copies.list(project, kind), COPIES_CHECKED)) do
      table.insert(paths, copy.path)
    end
  end
  return tables.filter_map(paths, function(path)
    if committed.status(project, path) ~= "tracked" then
      return nil
    end
    local relative = filepath.within(path, project.root)
    local problem = "Git tracks %s, which is one person's record and holds forgotten entries too"
    local remedy = "Run `git rm --cached %s` and commit. MEMORY.md is what a team shares."
    return { problem = problem:format(relative), remedy = remedy:format(relative), advice = true }
  end)
end

---@type Health
return {
  title = "Memory",
  order = 30,
  status = function(project)
    local seen = job.run("memory.overview", "read_all", project)
    seen.text, seen.entries, seen.unshared_changes = nil, #seen.entries, nil
    return seen
  end,
  describe = function(seen)
    local lines = overview.state_lines(seen, seen.entries)
    local state = seen.context.state == "none" and "none yet" or seen.context.state
    table.insert(lines, ("%s: %s"):format(seen.context.path, state))
    return tables.extend(lines, overview.pass_lines(seen))
  end,
  doctor = function(project)
    local seen = overview.read(project)
    local findings, last = overview.findings(seen), seen.passes[1]
    if last and last.outcome == "failed" then
      table.insert(findings, {
        problem = "The last memory pass failed: " .. last.detail,
        remedy = "Its conversation is still pending. Mend the cause; the end of the next session "
          .. "tries again, as does /context-update in DSH.",
        advice = true,
      })
    end
    return tables.extend(findings, tracked_records(project))
  end,
}
