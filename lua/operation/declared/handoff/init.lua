---@type Operation
return {
  summary = "Print the first message for carrying an archived session on",
  members = { "now", "status", "configure", "print" },
  default = "print",
}
