-- Facts that a person has written, made ready for a script.
local shape = require("policy.shape")
local tables = require("base.tables")

local facts = {}

---@param base Settings
---@param given table
---@return Settings? settings
---@return string? problem
local function lay_over(base, given)
  local settings = tables.merge(base)
  for key, value in pairs(given) do
    local assignments, problem = require("settings.values").check(key, value)
    if not assignments then
      return nil, problem
    end
    settings = value == base[key] and settings or tables.merge(settings, assignments)
  end
  return settings
end

---@param name string
---@param given any plain data
---@param base { settings: Settings, now: integer? } what is filled in
---@param partial? boolean facts may be left out
---@return table? complete
---@return string? problem
function facts.complete(name, given, base, partial)
  local problem = shape.check_facts(name, given, partial)
  if problem then
    return nil, problem
  end
  local settings, refusal = lay_over(base.settings, given.settings or {})
  if not settings then
    return nil, "in facts.settings, " .. refusal
  end
  return tables.merge({ now = base.now }, given, { settings = settings })
end

return facts
