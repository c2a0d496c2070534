local machine = require("handoff.machine")

---@type table<string, Method>
return {
  ["handoff/consider"] = {
    params = { session = "session", seq = "integer", reason = "string" },
    ---@async
    run = function(params, session)
      return machine.turn_ended(session, params.seq, params.reason)
    end,
  },
}
