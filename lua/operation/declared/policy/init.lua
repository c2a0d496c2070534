local system = require("base.system")

local CONFIG = system.name == "windows" and "%APPDATA%" or "~/.config"

---@type Operation
return {
  summary = "Write, test and approve policy scripts",
  details = "A script in the project's .agents/policies/ or in "
    .. CONFIG
    .. "/watchkeep/policies/\n"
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
