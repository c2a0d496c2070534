---@type Operation
return {
  summary = "Try policy scripts at a Lua prompt",
  details = "Runs the project's scripts as they are on disk, sandboxed. Type `help` to begin.\n"
    .. "With piped input it runs each statement, and exits with 1 if any failed.",
  patient = true,
  run = function(_, call)
    return { data = {}, failed = not require("authoring.repl")(call.project) }
  end,
}
