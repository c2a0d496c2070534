-- Copies a session's new conversation to the backlog.
local conversation = require("session.conversation")
local events = require("session.events")
local job = require("base.job")

local BACKLOG = "memory.backlog"

return conversation.follow({
  wants = function(session)
    return not session.subagent
      and events.is_on(session, "memory")
      and session:project().settings.autoConsolidate
  end,
  bookmark = function(session)
    return job.run(BACKLOG, "bookmark", session:project(), session.id)
  end,
  relocate = function(session, lost, found)
    job.run(BACKLOG, "relocate", session:project(), session.id, lost, found)
  end,
  store = function(session, entries)
    job.run(BACKLOG, "add", session:project(), session.id, entries, false, session.client.host_name)
    local ranges = session.host.rewound and session.host.rewound(session.id) or {}
    if ranges[1] then
      job.run("memory.rewound", "retract", session:project(), session.id, ranges)
    end
  end,
})
