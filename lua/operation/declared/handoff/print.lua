---@type Operation
return {
  summary = "Print the first message for carrying an archived session on",
  details = "The session may be any host's, and so may the one that gets the message. "
    .. "No model is called.",
  parameters = {
    { name = "id", type = "string", terminal = "ID", help = "A session's id, or the start of it" },
    {
      name = "focus",
      type = "string?",
      terminal = "--focus TEXT",
      help = "What the next session is to work on",
    },
  },
  callers = "anyone",
  work = "blocking",
  stores_text = true,
  terminal = false, -- there it is plain `handoff`
  json = {},
  run = function(arguments, call)
    local focus = require("handoff.focus").check(call.project, arguments.focus)
    local archive = require("archive.named")(call.project, arguments.id)
    local said = require("handoff.printed").first_message(call.project, archive, focus)
    return { data = { text = said } }
  end,
}
