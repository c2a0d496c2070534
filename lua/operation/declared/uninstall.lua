return require("operation.installing")("uninstall", {
  summary = "Remove Watchkeep from Claude Code, Codex or DSH",
  details = "HOST is claude, codex or dsh; with none, all that are found. Shows its plan, asks, "
    .. "and deletes no project's data.",
})
