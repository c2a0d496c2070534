-- The settings in force for a project: the host's, then the project's and the user's
-- settings.lua, then the defaults.
local checkout = require("place.checkout")
local resolve = require("settings.resolve")
local scripted = require("settings.scripted")
local state = require("place.state")
local tables = require("base.tables")

local settings = {}

---@type table<string, SettingsSource[]> what a terminal command found recorded, by root
local recorded = {}

---By a host's sources and then by root. A host's entries go when it replaces its sources or leaves.
---@type table<SettingsSource[], table<string, { scripts: SettingsSource[], resolved: ResolvedSettings }>>
local cache = setmetatable({}, { __mode = "k" })

---@param root string
---@return string
local function record_path(root)
  return checkout.state_dir(root) .. "/host-settings.json"
end

---Leaves a host's settings where terminal commands in this project will find them.
---@param root string
---@param host_sources SettingsSource[]
function settings.record_host_sources(root, host_sources)
  state.note(record_path(root), { root = root, sources = host_sources })
end

---@param root string?
---@return SettingsSource[]
local function recorded_host_sources(root)
  if not root then
    return {}
  end
  recorded[root] = recorded[root] or (state.read(record_path(root)) or {}).sources or {}
  return recorded[root]
end

---@param a SettingsSource[]
---@param b SettingsSource[]
---@return boolean
local function same_sources(a, b)
  for index = 1, math.max(#a, #b) do
    if not (a[index] and b[index] and a[index].values == b[index].values) then
      return false
    end
  end
  return true
end

---@param root string? without one, what holds in any project
---@param host_sources? SettingsSource[] strongest first; by default those last recorded there
---@return ResolvedSettings
function settings.of(root, host_sources)
  host_sources = host_sources or recorded_host_sources(root)
  cache[host_sources] = cache[host_sources] or {}
  local by_root, scripts = cache[host_sources], scripted.sources(root)
  local cached = by_root[root or ""]
  if not (cached and same_sources(cached.scripts, scripts)) then
    local sources = tables.joined(host_sources, scripts)
    cached = { scripts = scripts, resolved = resolve(sources) }
    by_root[root or ""] = cached
  end
  return cached.resolved
end

---What the settings would be with other settings.lua files.
---@param root string
---@param from_scripts SettingsSource[]
---@return ResolvedSettings
function settings.with_scripts(root, from_scripts)
  return resolve(tables.joined(recorded_host_sources(root), from_scripts))
end

---@param problem SettingsProblem
---@return string
function settings.describe_problem(problem)
  return ("Ignored in %s: %s"):format(problem.source, problem.message)
end

return settings
