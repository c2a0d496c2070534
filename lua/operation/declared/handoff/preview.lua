local attempt = require("handoff.attempt")
local focus = require("handoff.focus")

---@type Operation
return {
  summary = "Show what a handoff would carry, and change nothing",
  parameters = { { name = "focus", type = "string?", help = "As for a handoff" } },
  callers = "person",
  needs_session = true,
  stores_text = true,
  terminal = false,
  slash = { "handoff preview [<focus>]" },
  run = function(arguments, call)
    return { data = attempt.preview(call.session, focus.check(call.project, arguments.focus)) }
  end,
  describe = function(preview)
    local said = "Preview: a handoff would summarise %d tokens, and carry about %d besides.\n"
      .. "Nothing was changed. The summary would go between the <handoff> tags.\n\n%s"
    return said:format(preview.older_tokens, preview.tokens, preview.text)
  end,
}
