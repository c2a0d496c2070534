-- Finds wording that tries to steer a model, in text that is about to be stored for one.
local policy = require("policy")

local injection = {}

---The shipped script always has its say: a team's own can find more, but never less.
---@param project Project
---@param source string
---@return string? phrase
function injection.find(project, source)
  local answer = policy.ask_shipped("injection", { text = source })
  if not answer.found then
    answer = policy.decide(project, "injection", { text = source })
  end
  return answer.found and (answer.phrase or answer.reason) or nil
end

return injection
