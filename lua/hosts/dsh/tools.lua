-- What DSH's tools do. The rest are "other", read_image too: a handoff lists no images as read.
---@type table<string, ToolKind>
return {
  read = "read",
  write = "write",
  edit = "write",
  str_replace_editor = "write",
  apply_patch = "write",
  bash = "shell",
  pwsh = "shell",
  todo_write = "todo",
  ask_user_question = "question",
}
