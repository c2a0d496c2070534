-- How often each skill has been used, and how many sessions have passed it over. It blocks.
local clock = require("base.clock")
local failure = require("base.failure")
local homes = require("skills.homes")
local state = require("place.state")

---@class SkillUsage
---@field uses integer sessions
---@field last_used? number epoch milliseconds
---@field since number when it was last used, first seen, revised, kept or restored
---@field passed_over integer sessions since then that had it

local usage = {}

---@param project Project
---@return string
local function path_of(project)
  return homes.record_path(project, "use.json")
end

---@param project Project
---@return table<string, SkillUsage> by name
function usage.read(project)
  local sound = {}
  for name, entry in pairs(state.read(path_of(project)) or {}) do
    local has_counts = type(entry) == "table"
      and math.type(entry.uses) == "integer"
      and math.type(entry.passed_over) == "integer"
    if has_counts and type(entry.since) == "number" then
      sound[name] = entry
    end
  end
  return sound
end

---@param project Project
---@param names string[]
---@param change fun(entry: SkillUsage, name: string)
local function update(project, names, change)
  local _ <close> = failure.check(state.lock(path_of(project)))
  local all = usage.read(project)
  for _, name in ipairs(names) do
    all[name] = all[name] or { uses = 0, since = clock.now(), passed_over = 0 }
    change(all[name], name)
  end
  failure.check(state.write(path_of(project), all))
end

---Counts one session.
---@param project Project
---@param names string[] the skills that it has had, and that it has not been counted for
---@param used table<string, true> those of them that it has used
function usage.add(project, names, used)
  update(project, names, function(entry, name)
    if used[name] then
      entry.uses, entry.passed_over = entry.uses + 1, 0
      entry.last_used, entry.since = clock.now(), clock.now()
    else
      entry.passed_over = entry.passed_over + 1
    end
  end)
end

---Starts a skill's time without use afresh.
---@param project Project
---@param name string
function usage.renew(project, name)
  update(project, { name }, function(entry)
    entry.since, entry.passed_over = clock.now(), 0
  end)
end

return usage
