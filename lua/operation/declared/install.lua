return require("operation.installing")("install", {
  summary = "Add Watchkeep to Claude Code, Codex or DSH",
  details = "HOST is claude, codex or dsh; with none, all that are found. Shows its plan, asks, "
    .. "and keeps every other setting. It covers all your projects, and `watchkeep off` leaves "
    .. "one out. Run it again after an upgrade.",
})
