---@type Operation
return {
  summary = "Hand work to a fresh session",
  members = { "now", "status", "configure" },
  terminal = false,
}
