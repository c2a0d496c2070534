-- Where Claude Code's hooks differ from Codex's.
local hooks = require("hosts.hooks.format")

return hooks.of({
  moments = { PostToolUseFailure = "after_tool", PostToolBatch = "after_tools" },
  room = { size = 10000, unit = "chars" },
  calls = function()
    return (require("hosts.claude.hook_calls"))
  end,
  place_subagent = function(call, agent)
    if call.input.agent_type == "" then
      return nil -- the host's own helper, such as the one that writes a summary
    end
    local folder = call.transcript and call.transcript:match("^(.*)%.jsonl$")
    call.subagent = {
      id = "agent-" .. agent,
      transcript = hooks.path_of(call.input.agent_transcript_path)
        or folder and ("%s/subagents/agent-%s.jsonl"):format(folder, agent),
    }
    return call
  end,
})
