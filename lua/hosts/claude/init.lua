-- Claude Code.

---@type Host
return {
  name = "claude",
  label = "Claude Code",
  hooks = require("hosts.claude.hooks"),
}
