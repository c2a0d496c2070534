local pass = require("skills.pass")
local turns = require("skills.turns")

---@type table<string, Method>
return {
  ["skills/idle"] = {
    params = { session = "session", events = "list?" },
    ---@async
    run = function(params, session)
      if params.events then
        turns.count_given(session, params.events)
      else
        turns.count_new(session)
      end
      return pass.run(session, false)
    end,
  },
}
