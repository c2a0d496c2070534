-- What stops automatic passes whatever consolidate.lua says.
local held = require("memory.held")
local redact = require("redact")
local spend = require("model.spend")
local storage = require("place.storage")
local tuning = require("policy.tuning")

local gate = {}

---@param project Project
---@param book Ledger
---@return string? reason
function gate.closed(project, book)
  local waiting = held.count(book, "pass")
  if waiting >= tuning.memory(project).held_replies then
    return ("%d replies are held for review"):format(waiting)
  end
  local obstacle = storage.obstacle(project, "memory")
  if obstacle then
    return "a result could not be stored: " .. obstacle
  end
  return redact.blocked(project) or spend.exhausted(project)
end

return gate
