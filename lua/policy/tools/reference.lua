-- `watchkeep policy reference`.
local reference = require("policy.reference")
local scripts = require("policy.scripts")

---@param call Call
---@return Outcome
return function(call)
  return { text = call.words[1] and reference.of(scripts.named(call.words[1])) or reference.all() }
end
