local failure = require("base.failure")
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

---@param project Project
---@return Finding[]
local function doctor(project)
  local findings = {}
  for _, host in ipairs(installers.hosts()) do
    tables.extend(findings, require("install.inspect")(host, project.root))
  end
  return findings
end

---@type Health
return { order = 89, title = "Installed", status = status, describe = describe, doctor = doctor }
