-- What a host last found to be missing from a request. It outlasts the engine, so that `status` and
-- `doctor` can say it after a one-shot run, and is cleared by the next delivery that arrives.
local clock = require("base.clock")
local folders = require("project.folders")
local fs = require("base.fs")
local state = require("project.state")
local tables = require("base.tables")

---@class Undelivered
---@field what "memory"|"notices"
---@field session string
---@field time string
---@field reason? string why it was never handed over; without one, the host dropped it

local deliveries = {}

deliveries.KINDS = { "memory", "notices" }

---@param root string
---@param what string
---@return string
local function path_of(root, what)
  return ("%s/undelivered-%s.json"):format(folders.project_state(root), what)
end

---@param session Session
---@param outcome { what: string, reached: boolean, reason: string? }
function deliveries.record(session, outcome)
  local path = path_of(session.root, outcome.what)
  if outcome.reached then
    fs.remove(path)
  else
    state.note(
      path,
      { what = outcome.what, session = session.id, time = clock.iso(), reason = outcome.reason }
    )
  end
end

---@param project Project
---@return Undelivered[]
function deliveries.failed(project)
  return tables.map(deliveries.KINDS, function(what)
    return state.read(path_of(project.root, what))
  end)
end

return deliveries
