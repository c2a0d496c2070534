---@type Operation
return {
  summary = "Write, test and approve policy scripts",
  details = "A script in the project's .agents/policies/ or in ~/.config/watchkeep/policies/\n"
    .. "overrides the shipped one of its name. `watchkeep repl` tries them out.",
  patient = true,
  members = {
    "list",
    "reference",
    "new",
    "check",
    "eval",
    "test",
    "trust",
    "revoke",
    "log",
    "replay",
  },
}
