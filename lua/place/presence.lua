-- Each serving engine leaves a record in the state folder of every project it serves, so that
-- terminal commands can say what is running. A record whose process is gone marks a crash.
local checkout = require("place.checkout")
local clock = require("base.clock")
local embedded = require("core.embedded")
local fs = require("base.fs")
local json = require("base.json")
local state = require("place.state")
local tables = require("base.tables")
local uv = require("luv")

---@class EngineRecord
---@field pid integer
---@field version string
---@field started string
---@field sessions integer open in this project
---@field host? HostReport
---@field settings? SettingsSource[] the host's; only `presence.host_settings` gives them out
---@field features table<string, any> what features have published

---@class HostReport
---@field restarts? integer
---@field lastFailure? string
---@field missing? string[] host features that are absent, each with what that turns off

local presence = {}

local pid = math.tointeger(uv.os_getpid()) --[[@as integer]]
local started = clock.iso()

---@type table<string, EngineRecord> by root
local records = {}

---@type HostReport?
local host_report

---@type SettingsSource[]
local host_settings = {}

---@param root string
---@return string
local function folder_of(root)
  return checkout.state_dir(root) .. "/engines"
end

---@param root string
---@return string
local function own_path(root)
  return ("%s/%d.json"):format(folder_of(root), pid)
end

---@param root string
local function save(root)
  records[root].host, records[root].settings = host_report, host_settings
  state.note(own_path(root), records[root])
end

---@param root string
---@return { path: string, record: EngineRecord, alive: boolean }[]
local function recorded(root)
  return tables.map(fs.list(folder_of(root)), function(name)
    local path = folder_of(root) .. "/" .. name
    local record = name:find("^%d+%.json$") and state.read(path)
    return record and { path = path, record = record, alive = uv.kill(record.pid, 0) == 0 } or nil
  end)
end

---@param root string
---@return EngineRecord
local function own_record(root)
  if not records[root] then
    records[root] =
      { pid = pid, version = embedded.version, started = started, sessions = 0, features = {} }
    for _, other in ipairs(recorded(root)) do
      if not other.alive then
        fs.remove(other.path)
      end
    end
  end
  return records[root]
end

---@param root string
---@param count integer with none, the record goes
function presence.set_sessions(root, count)
  if count == 0 then
    records[root] = nil
    fs.remove(own_path(root))
  else
    own_record(root).sessions = count
    save(root)
  end
end

---Adds a feature's live state to the record. Call it when that state changes, not on every step.
---@param root string of a project with an open session
---@param feature string
---@param data any
function presence.publish(root, feature, data)
  if records[root] then
    records[root].features[feature] = data
    save(root)
  end
end

---@param report HostReport
function presence.set_host_report(report)
  host_report = report
  for root in pairs(records) do
    save(root)
  end
end

---@param sources SettingsSource[]
function presence.set_host_settings(sources)
  host_settings = tables.map(sources, function(source)
    return { name = source.name, values = json.object(tables.merge(source.values)) }
  end)
  for root in pairs(records) do
    save(root)
  end
end

---@param root string
---@return EngineRecord[] serving
---@return EngineRecord[] crashed
function presence.engines(root)
  local serving, crashed = {}, {}
  for _, entry in ipairs(recorded(root)) do
    entry.record.settings = nil
    table.insert(entry.alive and serving or crashed, entry.record)
  end
  return serving, crashed
end

---An engine of release 1.0.0 does not record them, and is left out.
---@param root string
---@return { pid: integer, sources: SettingsSource[] }[] hosts those that are serving
function presence.host_settings(root)
  return tables.map(recorded(root), function(entry)
    if not (entry.alive and entry.record.settings) then
      return nil
    end
    return { pid = entry.record.pid, sources = entry.record.settings }
  end)
end

return presence
