-- What stops automatic passes whatever the policy says.
local redact = require("redact")
local spend = require("model.spend")
local storage = require("place.storage")

local gate = {}

local MAX_HELD = 10

---@param project Project
---@param book Ledger
---@return string? reason
function gate.closed(project, book)
  if #book.held >= MAX_HELD then
    return ("%d replies are held for review"):format(#book.held)
  end
  local obstacle = storage.obstacle(project, "memory")
  if obstacle then
    return "a result could not be stored: " .. obstacle
  end
  return redact.blocked(project) or spend.exhausted(project)
end

return gate
