---@type Operation
return {
  summary = "Print the first message for carrying an archived session on",
  details = "The session may be any host's, and so may the one that gets the message. "
    .. "No model is called.",
  parameters = {
    { name = "id", type = "string", terminal = "ID", help = "A session's id, or the start of it" },
  },
  callers = "anyone",
  work = "blocking",
  stores_text = true,
  terminal = false, -- there it is plain `handoff`
  json = {},
  run = function(arguments, call)
    local archive = require("archive.named")(call.project, arguments.id)
    return { data = { text = require("handoff.printed").first_message(call.project, archive) } }
  end,
}
