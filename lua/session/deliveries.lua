-- What a host last found to be missing from a request. It outlasts the engine, so that `status` and
-- `doctor` can say it after a one-shot run, until a delivery arrives or a week has passed.
local checkout = require("place.checkout")
local clock = require("base.clock")
local fs = require("base.fs")
local state = require("place.state")
local tables = require("base.tables")

---@class Undelivered
---@field what "memory"|"notices"
---@field session string
---@field time string
---@field reason? string without one, the host dropped it
---@field transient? boolean the cause was a passing one

local deliveries = {}

deliveries.KINDS = { "memory", "notices" }

-- None may ever arrive again, as when the stage has been turned off since.
local KEPT_MS = 7 * 24 * 60 * 60 * 1000

---@param root string
---@param what string
---@return string
local function path_of(root, what)
  return ("%s/undelivered-%s.json"):format(checkout.state_dir(root), what)
end

---@param session Session
---@param outcome { what: string, reached: boolean, reason: string?, transient: boolean? }
function deliveries.record(session, outcome)
  local path = path_of(session.root, outcome.what)
  if outcome.reached then
    fs.remove(path)
  else
    state.note(path, {
      what = outcome.what,
      session = session.id,
      time = clock.iso(),
      reason = outcome.reason,
      transient = outcome.transient,
    })
  end
end

---@param project Project
---@return Undelivered[]
function deliveries.failed(project)
  return tables.filter_map(deliveries.KINDS, function(what)
    local path = path_of(project.root, what)
    if math.abs(clock.now() - (fs.modified_at(path) or 0)) > KEPT_MS then
      return nil
    end
    return state.read(path)
  end)
end

return deliveries
