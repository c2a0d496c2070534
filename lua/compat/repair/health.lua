-- What `doctor` finds in DSH's stored logs.
local digest = require("core.digest")
local json = require("base.json")
local plan = require("compat.repair.plan")
local repair = require("compat.repair")
local stat = require("core.stat")
local state = require("place.state")
local store = require("hosts.dsh.store")
local tables = require("base.tables")
local text = require("base.text")
local user = require("place.user")

local NAMED_KINDS = 5
local SPOILT_BY_US =
  "Watchkeep 1.0.0 left messages in %s under %s that DSH 0.1.5 and later refuse to open"
local SPOILT_BY_OTHERS =
  "Other plugins left messages in %s that DSH 0.1.5 and later refuse to open, of kinds such as %s"
local UNCHECKED = "%s of DSH could not be checked, such as %s: %s"

---A home can hold thousands of logs, so each one's plan is remembered by the file's version.
---@return RepairResult[]
local function survey()
  local home = digest.sha256(store.root()):sub(1, 24)
  local cache = ("%s/dsh-logs/%s.json"):format(user.cache_dir(), home)
  local known, current = state.read(cache) or {}, json.object({})
  local results = repair.survey(function(log)
    local version = stat.version(log.path)
    local found = known[version]
    if not (type(found) == "table" and math.type(found.spoilt) and json.is_list(found.foreign)) then
      found = plan.of(log)
    end
    if version then
      current[version] = found
    end
    return found
  end)
  if #results > 0 then
    state.note(cache, current)
  end
  return results
end

---@return Finding[]
local function doctor()
  local results = survey()
  local counts, findings = repair.count(results), {}
  local foreign_logs, kinds, unchecked = 0, {}, nil
  for _, result in ipairs(results) do
    if result.foreign[1] then
      foreign_logs = foreign_logs + 1
    end
    for _, kind in ipairs(result.foreign) do
      kinds[text.quote(text.ellipsize(kind, 60))] = true
    end
    if result.status == "failed" then
      unchecked = unchecked or result
    end
  end
  if counts.pending > 0 then
    table.insert(findings, {
      problem = SPOILT_BY_US:format(text.count(counts.pending, "session log"), store.root()),
      remedy = "Stop DSH, then run: watchkeep repair",
    })
  end
  if foreign_logs > 0 then
    local named = table.concat(tables.first(tables.sorted_keys(kinds), NAMED_KINDS), ", ")
    table.insert(findings, {
      problem = SPOILT_BY_OTHERS:format(text.count(foreign_logs, "session log"), named),
      remedy = "Ask their authors for a fix before you upgrade DSH. Watchkeep mends only its own.",
      advice = true,
    })
  end
  if unchecked then
    local logs = text.count(counts.failed, "session log")
    table.insert(findings, {
      problem = UNCHECKED:format(logs, unchecked.log.path, unchecked.message),
      remedy = "`watchkeep repair` lists them all, and leaves them as they are.",
      advice = true,
    })
  end
  return findings
end

---@type Health
return { order = 95, doctor = doctor }
