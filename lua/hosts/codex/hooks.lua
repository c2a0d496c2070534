-- Where Codex's hooks differ from Claude Code's.
local hooks = require("hosts.hooks.format")

return hooks.of({
  moments = {
    PreModelRequest = "before_request",
    Interrupt = "interrupted",
    PostCompact = "compacted",
  },
  room = { size = 10000, unit = "bytes" }, -- 2,500 tokens, which it takes to have four bytes each
  calls = function()
    return (require("hosts.codex.hook_calls"))
  end,
  ignores = function(input)
    if input.hook_event_name == "PostCompact" then
      return not input.agent_id -- a SessionStart follows, but not for a subagent
    end
    -- A request that is no step of the agent's, such as for a summary.
    return input.hook_event_name == "PreModelRequest" and (input.kind or "sampling") ~= "sampling"
  end,
  unnamed_agent = function(call) -- only its transcript gives a review away
    return call.transcript
      and require("hosts.codex.store").later_thread(call.transcript, call.session)
  end,
  place_subagent = function(call, agent)
    call.subagent = { id = agent, transcript = hooks.path_of(call.input.agent_transcript_path) }
    if not call.subagent.transcript then -- only its stop names both transcripts
      call.subagent.transcript, call.transcript = call.transcript, nil
    end
    return call
  end,
})
