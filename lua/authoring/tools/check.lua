-- `watchkeep policy check`.
local checking = require("authoring.checking")
local layers = require("script.layers")
local tables = require("base.tables")

---@param call Call
---@return Outcome
return function(call)
  local results = checking.run(call.project, call.words[1] and tables.map(call.words, layers.named))
  local report, failed = checking.describe(call.project, results)
  return { data = { ok = failed == 0, scripts = results }, text = report, failed = failed > 0 }
end
