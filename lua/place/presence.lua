-- Each client of an engine leaves a record in the state folder of every project where it has a
-- session, so that terminal commands can say what is running. One whose process is gone marks a crash.
local checkout = require("place.checkout")
local clock = require("base.clock")
local embedded = require("core.embedded")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local state = require("place.state")
local tables = require("base.tables")
local uv = require("luv")

---@class EngineRecord
---@field pid integer
---@field connection? integer which client of a socket it is
---@field version string
---@field started string
---@field sessions integer open in this project
---@field host? HostReport
---@field settings? SettingsSource[] the host's; only `presence.with_settings` gives them out
---@field features table<string, any> what features have published

---@class HostReport
---@field restarts? integer
---@field lastFailure? string
---@field missing? string[] host features that are absent, each with what that turns off

local presence = {}

local pid = math.tointeger(uv.os_getpid()) --[[@as integer]]
local started = clock.iso()

---@param root string
---@return string
local function folder_of(root)
  return checkout.state_dir(root) .. "/engines"
end

---Goes by the names alone, as a socket's engine can have hundreds of records.
---@param root string
---@return string[] serving the paths of the records whose process is running
---@return string[] crashed those of the others
local function record_paths(root)
  local serving, crashed = {}, {}
  for _, path in ipairs(fs.paths_in(folder_of(root))) do
    local owner = math.tointeger(tonumber(filepath.name(path):match("^(%d+)[%d-]*%.json$")))
    if owner then
      table.insert(uv.kill(owner, 0) == 0 and serving or crashed, path)
    end
  end
  return serving, crashed
end

---The records of one client.
---@class Presence
---@field package connection? integer
---@field package file_name string
---@field package records table<string, EngineRecord> by root
---@field package report? HostReport
---@field package settings SettingsSource[]
local Presence = {}
Presence.__index = Presence

---@param connection integer as in `Client`
---@return Presence
function presence.new(connection)
  local own = setmetatable({ file_name = pid .. ".json", records = {}, settings = {} }, Presence)
  if connection > 0 then
    own.connection, own.file_name = connection, ("%d-%d.json"):format(pid, connection)
  end
  return own
end

---@private
---@param root string
function Presence:save(root)
  local record = self.records[root]
  record.host, record.settings = self.report, self.settings
  state.note(folder_of(root) .. "/" .. self.file_name, record)
end

---@param root string
---@param count integer with none, the record goes
function Presence:set_sessions(root, count)
  if count == 0 then
    self.records[root] = nil
    fs.remove(folder_of(root) .. "/" .. self.file_name)
    return
  end
  if not self.records[root] then
    local _, crashed = record_paths(root)
    for _, path in ipairs(crashed) do
      fs.remove(path)
    end
    self.records[root] = {
      pid = pid,
      connection = self.connection,
      version = embedded.version,
      started = started,
      sessions = 0,
      features = {},
    }
  end
  self.records[root].sessions = count
  self:save(root)
end

---Adds a feature's live state to the record. Call it when that state changes, not on every step.
---@param root string of a project with an open session
---@param feature string
---@param data any
function Presence:publish(root, feature, data)
  if self.records[root] then
    self.records[root].features[feature] = data
    self:save(root)
  end
end

---@param report HostReport
function Presence:set_report(report)
  self.report = report
  for root in pairs(self.records) do
    self:save(root)
  end
end

---@param sources SettingsSource[]
function Presence:set_settings(sources)
  self.settings = tables.filter_map(sources, function(source)
    return { name = source.name, values = json.object(tables.merge(source.values)) }
  end)
  for root in pairs(self.records) do
    self:save(root)
  end
end

---@param record { pid: integer, connection: integer? }
---@return string name such as "process 12" or "connection 3 of process 12"
function presence.name_of(record)
  if record.connection then
    return ("connection %d of process %d"):format(record.connection, record.pid)
  end
  return ("process %d"):format(record.pid)
end

---@param root string
---@return EngineRecord[] serving one for each client
---@return EngineRecord[] crashed one for each process
function presence.engines(root)
  local serving_paths, crashed_paths = record_paths(root)
  local serving, crashed, is_listed = tables.filter_map(serving_paths, state.read), {}, {}
  for _, record in ipairs(serving) do
    record.settings = nil
  end
  for _, record in ipairs(tables.filter_map(crashed_paths, state.read)) do
    if not is_listed[record.pid] then
      is_listed[record.pid], record.settings = true, nil
      table.insert(crashed, record)
    end
  end
  return serving, crashed
end

---An engine of release 1.0.0 does not record its host's settings, and is left out.
---@param root string
---@return EngineRecord[] serving
function presence.with_settings(root)
  return tables.filter_map(record_paths(root), function(path)
    local record = state.read(path)
    return record and record.settings and record
  end)
end

return presence
