local decisions = require("policy.decisions")
local policy = require("policy")

---@type Service
return {
  methods = {
    ["policy/eval"] = {
      params = { session = "session", name = "string", facts = "object" },
      run = function(params, session)
        return (policy.evaluate(session:project(), params.name, params.facts))
      end,
    },
  },
  on_open = decisions.defer_writes,
  on_stop = decisions.flush,
}
