local failure = require("base.failure")

---@type Operation
return {
  summary = "Write this session's archive now",
  callers = "anyone",
  needs_session = true,
  terminal = false,
  slash = {
    "session-log",
    aliases = { "session-log now", "session-log write" },
    menu = { description = "Write this session's archive now, or import old logs" },
  },
  run = function(_, call)
    local live = require("archive.live")
    failure.check(
      not live.is_barred(call.session),
      "This session is private, so it is not archived."
    )
    local ok, result = failure.try(live.write, call.session)
    if not ok then
      local said = ("%s: %s"):format(call.session_id, result)
      require("project.errors").record(call.project, "session-log", said)
      error(result)
    end
    return { data = { folder = result.folder } }
  end,
  describe = function(data)
    return "Session log written to " .. data.folder
  end,
}
