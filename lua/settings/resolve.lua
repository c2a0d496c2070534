-- Lays sources of settings over the defaults. A bad value is reported and skipped; the rest hold.
local tables = require("base.tables")
local values = require("settings.values")

---@class SettingsSource
---@field name string where a person would look for it
---@field values table<string, any>
---@field editable? boolean the host has a form for it
---@field from_project? boolean it came with the repository, so some settings are out of its reach

---@class SettingsProblem
---@field source string
---@field key string
---@field message string

---@class ResolvedSettings
---@field values Settings
---@field origins table<string, string> the source of each value that is not the default
---@field problems SettingsProblem[]

---A declared name beats an alias or a shorthand for it in the same source, so it is applied last.
---@param source SettingsSource
---@return any[]
local function keys_in_order(source)
  local declarations = values.declarations()
  local keys, ranks = {}, {}
  for key in pairs(source.values) do
    local exact = declarations[key] and declarations[key].type ~= "threshold"
    keys[#keys + 1], ranks[key] = key, (exact and "2" or "1") .. tostring(key)
  end
  table.sort(keys, function(a, b)
    return ranks[a] < ranks[b]
  end)
  return keys
end

---@param name string
---@param value any
---@param current any
---@return string? refusal
local function refuse_from_project(name, value, current)
  local rule = values.declarations()[name].project
  if rule == "never" then
    return name .. " cannot be set by a project; set it in your own settings"
  elseif rule == "lower" and value > current then
    return ("a project can lower %s but not raise it above %s"):format(name, current)
  end
  return nil
end

---@param sources SettingsSource[] strongest first
---@param skipped table<string, true> "<source>\0<name>" for values to pass over
---@return ResolvedSettings
local function lay_over_defaults(sources, skipped)
  local resolved = { values = {}, origins = {}, problems = {} }
  for name, declaration in pairs(values.declarations()) do
    resolved.values[name] = declaration.default
  end
  for index = #sources, 1, -1 do
    local source = sources[index]
    for _, key in ipairs(keys_in_order(source)) do
      local assignments, problem = values.check(key, source.values[key])
      for name, value in pairs(assignments or {}) do
        problem = source.from_project and refuse_from_project(name, value, resolved.values[name])
          or nil
        if not problem and not skipped[source.name .. "\0" .. name] then
          resolved.values[name], resolved.origins[name] = value, source.name
        end
      end
      if problem then
        table.insert(
          resolved.problems,
          { source = source.name, key = tostring(key), message = problem }
        )
      end
    end
  end
  return resolved
end

---@param resolved ResolvedSettings
---@return SettingsProblem? clash blamed on a value that was set explicitly
local function find_clash(resolved)
  local declarations, current = values.declarations(), resolved.values
  for _, name in ipairs(tables.sorted_keys(declarations)) do
    local floor, partner = declarations[name].not_below, declarations[name].together_with
    local blamed, message
    if floor and current[name] < current[floor] then
      blamed = resolved.origins[name] and name or floor
      message = ("%s (%d) must be at least %s (%d)"):format(
        name,
        current[name],
        floor,
        current[floor]
      )
    elseif partner and current[name] ~= "" and current[partner] == "" then
      blamed, message = name, ("%s needs %s too; set both or neither"):format(name, partner)
    end
    if resolved.origins[blamed] then
      return { source = resolved.origins[blamed], key = blamed, message = message }
    end
  end
  return nil
end

---@param sources SettingsSource[] strongest first
---@return ResolvedSettings
return function(sources)
  local skipped, clashes = {}, {}
  while true do
    local resolved = lay_over_defaults(sources, skipped)
    local clash = find_clash(resolved)
    if not clash then
      tables.extend(resolved.problems, clashes)
      return resolved
    end
    clashes[#clashes + 1] = clash
    skipped[clash.source .. "\0" .. clash.key] = true
  end
end
