local arguments = require("cli.arguments")
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

---@param command Command
---@return table<string, string> descriptions by option, dashes included
local function options_of(command)
  local choices = {}
  for _, option in ipairs(arguments.options(command)) do
    choices["--" .. option.name] = option.help
  end
  return choices
end

---@param command Command
---@return table<string, string> descriptions by name
local function subcommands_of(command)
  local choices = {}
  for _, subcommand in ipairs(arguments.subcommands(command)) do
    choices[subcommand.name] = not subcommand.hidden and subcommand.summary or nil
  end
  return choices
end

---@param before string[] the words already typed
---@param partial string
---@return table<string, string>
local function choices_after(before, partial)
  ---@type Invocation
  local typed = { command = arguments.program, path = {}, words = {}, options = {} }
  -- This fails after an option that awaits its value, and the shell then offers file names.
  if not failure.try(arguments.parse, typed, before) then
    return {}
  elseif text.starts_with(partial, "-") then
    return options_of(typed.command)
  end
  return #typed.words == 0 and subcommands_of(typed.command) or {}
end

---@type Command
return {
  summary = "List the ways to finish the last word, for shell completion",
  words = "WORD…",
  hidden = true,
  run = function(call)
    local partial = table.remove(call.words)
    local choices = choices_after(call.words, partial)
    local lines = tables.map(tables.sorted_keys(choices), function(choice)
      return text.starts_with(choice, partial) and choice .. "\t" .. choices[choice] or nil
    end)
    return { text = table.concat(lines, "\n") }
  end,
}
