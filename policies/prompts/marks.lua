-- What stands in for text that a model is not shown.

---@return Marks
return function()
  return {
    cut = "[...truncated...]", -- prompts/memory.lua explains this one to the model
    omission = "[...middle of conversation omitted...]",
    tool_call = "[tool: {name}]",
    ok = "[ok]",
    exit = "[exit {code}]",
    failed = "[failed]",
    running = "[in the background]",
    goal = "[goal: {status}]",
    earlier_handoff = "[handoff prompt omitted]",
    memory_cut = "_[memory truncated at {limit} characters: {dropped} dropped]_",
    reason = "the shipped wording",
  }
end
