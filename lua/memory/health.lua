local job = require("base.job")
local overview = require("memory.overview")
local tables = require("base.tables")

---@type Health
return {
  title = "Memory",
  order = 30,
  status = function(project)
    local seen = job.run("memory.overview", "read", project)
    local lines = overview.state_lines(seen)
    local state = seen.context.state == "none" and "none yet" or seen.context.state
    lines[#lines + 1] = ("%s: %s"):format(seen.context.path, state)
    tables.extend(lines, overview.pass_lines(seen))
    seen.text, seen.entries = nil, #seen.entries
    return seen, lines
  end,
  doctor = function(project)
    local seen = overview.read(project)
    local findings, last = overview.findings(seen), seen.passes[1]
    if last and last.outcome == "failed" then
      findings[#findings + 1] = {
        problem = "The last memory pass failed: " .. last.detail,
        remedy = "Its conversation is still pending. Mend the cause, then run /context-update.",
        advice = true,
      }
    end
    return findings
  end,
}
