local failure = require("base.failure")
local fs = require("base.fs")
local installers = require("hosts.wiring.installers")
local tables = require("base.tables")

---@return table
local function status()
  local installed = tables.filter_map(installers.hosts(), function(host)
    local ok, places = failure.try(installers.of(host).places)
    if not ok then
      return { host = host.name, label = host.label, places = {}, error = places.message }
    end
    return places[1] and { host = host.name, label = host.label, places = places }
  end)
  return { hosts = installed }
end

---@param data table
---@return string[]
local function describe(data)
  local lines = tables.filter_map(data.hosts, function(entry)
    return ("%s: %s"):format(entry.label, entry.error or table.concat(entry.places, ", "))
  end)
  return lines[1] and lines or { "In no host; run `watchkeep install`" }
end

---@return Finding? finding if a host with hooks is here, and Watchkeep is in no host at all
local function not_installed()
  local labels = tables.filter_map(installers.hosts(), function(host)
    local installer = installers.of(host)
    return installer.runs_program and fs.kind(installer.folder()) and host.label or nil
  end)
  if not labels[1] or status().hosts[1] then
    return nil
  end
  local problem = "Watchkeep is not installed in " .. table.concat(labels, " or ")
  return { problem = problem, remedy = "Run: watchkeep install", advice = true }
end

---@param project Project
---@return Finding[]
local function doctor(project)
  local findings = {}
  for _, host in ipairs(installers.hosts()) do
    tables.extend(findings, require("install.inspect")(host, project.root))
  end
  return findings[1] and findings or { not_installed() }
end

---@type Health
return { order = 89, title = "Installed", status = status, describe = describe, doctor = doctor }
