---@type Operation
return {
  summary = "Print the first message for carrying an archived session on",
  members = { "now", "preview", "status", "configure", "print" },
  default = "print",
}
