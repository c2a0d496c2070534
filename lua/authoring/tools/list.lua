-- `watchkeep policy list`: every decision, and the scripts that override it.
local survey = require("policy.survey")
local tables = require("base.tables")
local trust = require("policy.trust")

---@param call Call
---@return Outcome
return function(call)
  local policies, strays, listing = survey.list(call.project)
  local awaiting = tables.map(trust.pending(call.project), function(script)
    return script.name
  end)
  return {
    data = { policies = policies, awaiting = awaiting, strays = strays },
    text = listing
      .. (awaiting[1] and "\n\nApproval is waiting: run `watchkeep policy trust`." or ""),
  }
end
