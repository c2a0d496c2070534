---@type Operation
return {
  summary = "Answer one hook call of Claude Code or Codex, which run this by themselves",
  details = "HOST is claude or codex. It reads the host's JSON on standard input, and prints the "
    .. "background engine's answer. It always exits with 0, and gives up after 0.9 s, or after "
    .. "WATCHKEEP_HOOK_WAIT_MS. `watchkeep install` sets the hooks up.",
  parameters = {
    { name = "host", type = "string?", terminal = "[HOST]", help = "claude or codex" },
  },
  -- Reached only if an option comes first; see cli/main.lua.
  run = function(arguments)
    require("background.hook")({ arguments.host })
  end,
}
