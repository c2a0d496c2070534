-- Where Codex's hooks differ from Claude Code's.
local hooks = require("hosts.hooks")

return hooks.of({
  moments = { PreModelRequest = "before_request", Interrupt = "interrupted" },
  place_subagent = function(call, agent)
    call.subagent = { id = agent, transcript = hooks.path_of(call.input.agent_transcript_path) }
    if not call.subagent.transcript then -- only its stop names both transcripts
      call.subagent.transcript, call.transcript = call.transcript, nil
    end
    return call
  end,
})
