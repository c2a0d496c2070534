local arguments = require("cli.arguments")
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

---@param before string[] the words already typed
---@param partial string
---@return table<string, string> descriptions by choice
local function choices_after(before, partial)
  ---@type Invocation
  local typed = { command = arguments.program, path = {}, words = {}, options = {} }
  -- This fails after an option that awaits its value, and the shell then offers file names.
  if not failure.try(arguments.parse, typed, before) then
    return {}
  end
  local choices = {}
  if text.starts_with(partial, "-") then
    for _, option in ipairs(arguments.options(typed.command)) do
      choices[option.terminal:match("%S+")] = option.help
    end
  elseif #typed.words == 0 then
    for _, subcommand in ipairs(arguments.subcommands(typed.command)) do
      choices[subcommand.word] = subcommand.summary
    end
  end
  return choices
end

---@type Operation
return {
  summary = "List the ways to finish the last word, for shell completion",
  parameters = { { name = "words", type = "list", terminal = "WORD…", help = "What is typed" } },
  hidden = true,
  run = function(given)
    local partial = table.remove(given.words)
    local choices = choices_after(given.words, partial)
    local lines = tables.filter_map(tables.sorted_keys(choices), function(choice)
      return text.starts_with(choice, partial) and choice .. "\t" .. choices[choice] or nil
    end)
    return { data = { text = table.concat(lines, "\n") } }
  end,
}
