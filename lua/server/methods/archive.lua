local schedule = require("archive.schedule")

---@type table<string, Method>
return {
  ["archive/write"] = {
    params = { session = "session", full = "boolean?" },
    ---@async
    run = function(params, session)
      return schedule.write(session, params.full)
    end,
  },
}
