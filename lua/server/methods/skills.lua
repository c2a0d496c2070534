local hosts = require("hosts")
local pass = require("skills.pass")
local progress = require("skills.progress")
local tables = require("base.tables")

---@type table<string, Method>
return {
  ["skills/idle"] = {
    params = { session = "session", events = "list?" },
    ---@async
    run = function(params, session)
      local from_people = tables.map(
        tables.map(params.events or {}, hosts.message),
        function(message)
          return message.role == "user" and not session.subagent or nil
        end
      )
      progress.add_turns(session:project(), #from_people)
      return pass.run(session, false)
    end,
  },
}
