-- `claude -p`, as a model that answers one question.
local json = require("base.json")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")
local usage = require("hosts.usage")

-- They would tie the command to the session whose hook they came with.
local OF_THE_SESSION = {
  "CLAUDECODE",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_SESSION_ID",
  "CLAUDE_CODE_SSE_PORT",
  "CLAUDE_ENV_FILE",
  "CLAUDE_PROJECT_DIR",
  "PWD",
}

---@type Lender
return {
  program = "claude",

  -- --safe-mode turns off hooks, MCP servers and CLAUDE.md, and keeps the user's sign-in.
  arguments = function(model, request)
    local arguments = { "-p", "--safe-mode", "--tools", "", "--no-session-persistence" }
    tables.extend(arguments, { "--output-format", "json", "--system-prompt", request.system })
    return tables.extend(arguments, { model and "--model=" .. model })
  end,

  -- A prompt that begins with a slash would be run as a command.
  input = function(prompt)
    return (prompt:gsub("^[%s\128-\255]*/", "\\%0"))
  end,

  environment = function(session, request)
    local environment = tables.merge(session, {
      CLAUDE_CODE_DISABLE_ATTACHMENTS = "1", -- or `@path` in a conversation would send that file
      CLAUDE_CODE_MAX_OUTPUT_TOKENS = tostring(request.max_tokens),
      MAX_THINKING_TOKENS = "0",
    })
    for _, name in ipairs(OF_THE_SESSION) do
      environment[name] = nil
    end
    return environment
  end,

  reply = function(output)
    local printed = table_or_empty(json.decode(output))
    local result = table_or_empty(printed[#printed] or printed) -- a list, if `verbose` is on
    if result.type ~= "result" then
      return nil
    end
    local said = type(result.result) == "string" and result.result or ""
    local tokens = usage.total(result.usage, usage.MESSAGES_COUNTS)
    if result.is_error then
      local why = said ~= "" and said or tostring(result.subtype)
      return { text = "", finish = "error", failure = why, tokens = tokens }
    end
    -- After a reply that is cut off it asks the model to go on, and prints only the last part.
    local is_cut = result.stop_reason == "max_tokens" or (tonumber(result.num_turns) or 1) > 1
    return { text = said, finish = is_cut and "max-tokens" or "stop", tokens = tokens }
  end,
}
