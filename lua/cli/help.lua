local arguments = require("cli.arguments")
local tables = require("base.tables")
local text = require("base.text")

---@param title string
---@param rows string[][] a term and its meaning each
---@return string
local function section(title, rows)
  local width, lines = 0, { title .. ":" }
  for _, row in ipairs(rows) do
    width = math.max(width, text.length(row[1]))
  end
  for _, row in ipairs(rows) do
    table.insert(lines, "  " .. row[1] .. (" "):rep(width - text.length(row[1]) + 2) .. row[2])
  end
  return table.concat(lines, "\n")
end

---@param command Operation
---@param path string[]
---@return string
return function(command, path)
  local subcommands = tables.filter_map(arguments.subcommands(command), function(subcommand)
    local _, words = arguments.spellings(subcommand)
    return { text.trim(subcommand.word .. " " .. words), subcommand.summary }
  end)
  local options = tables.filter_map(arguments.options(command), function(option)
    return { option.terminal, option.help }
  end)
  local _, operands = arguments.spellings(command)
  local blocks = { command.summary, command.details }
  if #subcommands > 0 then
    operands = command.run and "[COMMAND]" or "COMMAND"
    table.insert(blocks, section("Commands", subcommands))
  end
  local usage = ("Usage: %s [OPTIONS] %s"):format(table.concat(path, " "), operands)
  table.insert(blocks, 1, text.trim(usage))
  table.insert(blocks, section("Options", options))
  return table.concat(blocks, "\n\n")
end
