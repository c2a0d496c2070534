-- Reads a stored log through, to learn what stands in the way of its migration.
local failure = require("base.failure")
local read_header = require("hosts.log").header
local sources = require("hosts.dsh.sources")
local tables = require("base.tables")

---@class LogPlan
---@field spoilt integer how many of its sources are ours to mend
---@field foreign string[] other plugins' kinds that DSH will refuse too

local plan = {}

---Throws if the log is damaged. A last line that a crash cut off is no damage: DSH drops it.
---@param log DshLog
---@return LogPlan
function plan.of(log)
  local safe = sources.FIRST_SAFE_FORMAT
  if log.generation >= safe or (read_header(log).version or 0) >= safe then
    return { spoilt = 0, foreign = {} }
  end
  local spoilt, foreign = 0, {}
  local reader <close> = failure.check(sources.open(log))
  reader:transcribe({
    on_line = function(line, event_type)
      for _, source in ipairs(sources.refused_in(line, event_type)) do
        if sources.is_ours(source.kind) then
          spoilt = spoilt + 1
        else
          foreign[source.kind] = true
        end
      end
    end,
    on_damage = function(damage)
      if not damage.torn then
        failure.raise("line %d %s", damage.line, damage.problem)
      end
    end,
  })
  return { spoilt = spoilt, foreign = tables.sorted_keys(foreign) }
end

return plan
