-- `watchkeep policy reference`.
local layers = require("script.layers")
local reference = require("authoring.reference")

---@param call Call
---@return Outcome
return function(call)
  return { text = call.words[1] and reference.of(layers.named(call.words[1])) or reference.all() }
end
