-- The settings in force for a project: the host's, then the project's and the user's
-- settings.lua, then the defaults.
local checkout = require("place.checkout")
local resolve = require("settings.resolve")
local scripted = require("settings.scripted")
local state = require("place.state")
local tables = require("base.tables")

local settings = {}

---@type SettingsSource[]? known only to a serving engine
local host_sources

---@type table<string, SettingsSource[]> what a terminal command found recorded, by root
local recorded = {}

---@type table<string, { sources: SettingsSource[], resolved: ResolvedSettings }>
local cache = {}

---@param root string
---@return string
local function record_path(root)
  return checkout.state_dir(root) .. "/host-settings.json"
end

---@param sources SettingsSource[] strongest first
function settings.set_host_sources(sources)
  host_sources = sources
end

---@return boolean
function settings.has_host()
  return host_sources ~= nil
end

---Leaves the host's settings where terminal commands in this project will find them.
---@param root string
function settings.record_host_sources(root)
  state.note(record_path(root), { root = root, sources = host_sources })
end

---@param root string?
---@return SettingsSource[]
local function sources_from_host(root)
  if host_sources or not root then
    return host_sources or {}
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
---@return ResolvedSettings
function settings.of(root)
  local sources = tables.extend(tables.extend({}, sources_from_host(root)), scripted.sources(root))
  local cached = cache[root or ""]
  if not (cached and same_sources(cached.sources, sources)) then
    cached = { sources = sources, resolved = resolve(sources) }
    cache[root or ""] = cached
  end
  return cached.resolved
end

---What the settings would be with other settings.lua files.
---@param root string
---@param from_scripts SettingsSource[]
---@return ResolvedSettings
function settings.with_scripts(root, from_scripts)
  return resolve(tables.extend(tables.extend({}, sources_from_host(root)), from_scripts))
end

---What the settings are under another host.
---@param root string
---@param sources SettingsSource[] that host's
---@return ResolvedSettings
function settings.with_host(root, sources)
  return resolve(tables.extend(tables.extend({}, sources), scripted.sources(root)))
end

---@param problem SettingsProblem
---@return string
function settings.describe_problem(problem)
  return ("Ignored in %s: %s"):format(problem.source, problem.message)
end

return settings
