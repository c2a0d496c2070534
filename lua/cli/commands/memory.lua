---@param name string of an action
---@return fun(call: Call): Outcome
local function action(name)
  return function(call)
    local input = table.concat(call.words, " ")
    local section = call.options.section --[[@as string?]]
    return require("memory.actions")[name](call.project, { input = input, section = section })
  end
end

---@param name string of an action that brings back text from earlier
---@return fun(call: Call): Outcome
local function warning_action(name)
  return function(call)
    local outcome = action(name)(call)
    require("redact").warn_if_blocked(call.project)
    return outcome
  end
end

local WRITE_RESULT = { changed = false }

---@type Command
return {
  summary = "Show or change what the project remembers",
  details = "With no command, shows the memory's state and each entry with its id.",
  json = { state = "unreadable", text = "", entries = {} },
  run = action("show"),
  subcommands = {
    {
      name = "add",
      summary = "Remember one thing",
      words = "TEXT…",
      options = { { name = "section", value = "NAME", help = "Put it under this heading" } },
      json = WRITE_RESULT,
      run = action("add"),
    },
    {
      name = "forget",
      summary = "Remove one entry",
      words = "ID",
      json = WRITE_RESULT,
      run = action("forget"),
    },
    {
      name = "log",
      summary = "List the changes, newest first",
      json = { changes = {} },
      run = action("log"),
    },
    {
      name = "restore",
      summary = "Bring back the memory as it was after a change in the log",
      words = "NUMBER",
      json = WRITE_RESULT,
      run = warning_action("restore"),
    },
    {
      name = "review",
      summary = "Show the model's replies that are held for review",
      json = { held = {} },
      run = action("review"),
    },
    {
      name = "accept",
      summary = "Apply a held reply",
      words = "[NUMBER]",
      json = WRITE_RESULT,
      run = warning_action("accept"),
    },
    {
      name = "reject",
      summary = "Discard a held reply",
      words = "[NUMBER]",
      json = {},
      run = action("reject"),
    },
  },
}
