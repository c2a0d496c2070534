local policy = require("policy")

---@type table<string, Method>
return {
  ["policy/eval"] = {
    params = { session = "session", name = "string", facts = "object" },
    ---@async
    run = function(params, session)
      return (policy.evaluate(session:project(), params.name, params.facts))
    end,
  },
}
