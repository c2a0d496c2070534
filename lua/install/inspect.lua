-- What keeps Watchkeep from working in a host that has it.
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local installers = require("hosts.wiring.installers")
local programs = require("install.programs")
local tables = require("base.tables")
local versions = require("base.versions")

---@param program string as a config names it
---@return string? fault
local function fault_of(program)
  if program:find("[$%%]") and not fs.kind(program) then
    return nil -- only the host's shell knows what the variable holds
  end
  local path = filepath.native(filepath.expand_home(program)) ---@type string?
  if not filepath.is_absolute(path or "") then
    path = programs.find(program:gsub("%.exe$", ""))
  end
  if not (path and fs.kind(path)) then
    return "is missing"
  end
  local version = programs.version_of(path)
  if not version then
    return "does not start"
  elseif versions.is_older(version, embedded.version) then
    return ("is release %s, older than this %s"):format(version, embedded.version)
  end
  return nil
end

---@param host Host
---@param root string? of a project whose own settings count too
---@return Finding[]
return function(host, root)
  local inspect = installers.of(host).inspect
  if not inspect then
    return {}
  end
  local ok, findings, named = failure.try(inspect, root)
  if not ok then
    local remedy = ("Mend that. Until then, Watchkeep may not work in %s."):format(host.label)
    return { { problem = findings.message, remedy = remedy } }
  end
  return tables.extend(
    findings,
    tables.filter_map(named, function(program)
      local fault = fault_of(program)
      return fault
        and {
          problem = ("%s runs %s, which %s"):format(host.label, program, fault),
          remedy = "Run: watchkeep install " .. host.name,
        }
    end)
  )
end
