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

---@param results RepairResult[]
---@return Finding?
local function spoilt_by_us(results)
  local count = repair.count(results).pending
  if count == 0 then
    return nil
  end
  return {
    problem = ("Watchkeep 1.0.0 left messages in %s under %s that DSH 0.1.5 and later refuse to open"):format(
      text.count(count, "session log"),
      store.root()
    ),
    remedy = "Stop DSH, then run: watchkeep repair",
  }
end

---@param results RepairResult[]
---@return Finding?
local function spoilt_by_others(results)
  local count, kinds = 0, {}
  for _, result in ipairs(results) do
    count = count + math.min(#result.foreign, 1)
    for _, kind in ipairs(result.foreign) do
      kinds[text.quote(text.ellipsize(kind, 60))] = true
    end
  end
  if count == 0 then
    return nil
  end
  return {
    problem = ("Other plugins left messages in %s that DSH 0.1.5 and later refuse to open, of kinds such as %s"):format(
      text.count(count, "session log"),
      table.concat(tables.first(tables.sorted_keys(kinds), NAMED_KINDS), ", ")
    ),
    remedy = "Ask their authors for a fix before you upgrade DSH. Watchkeep mends only its own.",
    advice = true,
  }
end

---@param results RepairResult[]
---@return Finding?
local function unchecked(results)
  for _, result in ipairs(results) do
    if result.status == "failed" then
      return {
        problem = ("%s of DSH could not be checked, such as %s: %s"):format(
          text.count(repair.count(results).failed, "session log"),
          result.log.path,
          result.message
        ),
        remedy = "`watchkeep repair` lists them all, and leaves them as they are.",
        advice = true,
      }
    end
  end
  return nil
end

---@type Health
return {
  order = 95,
  doctor = function()
    local results = survey()
    return tables.map({ spoilt_by_us, spoilt_by_others, unchecked }, function(find)
      return find(results)
    end)
  end,
}
