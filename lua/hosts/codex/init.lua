-- Codex.

---@type Host
return {
  name = "codex",
  label = "Codex",
  hooks = require("hosts.codex.hooks"),
}
