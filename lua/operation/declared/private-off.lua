---@type Operation
return {
  summary = "Let this session be archived again",
  needs_session = true,
  terminal = false,
  slash = { "private off" },
  run = function(_, call)
    require("base.job").run("privacy", "undo", call.session_id)
    return { data = { text = require("privacy.wording").undone(call.session_id) } }
  end,
}
