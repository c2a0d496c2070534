local arguments = require("cli.arguments")
local tables = require("base.tables")
local text = require("base.text")

---@param title string
---@param rows string[][] a term and its meaning each
---@return string?
local function section(title, rows)
  local width = 0
  for _, row in ipairs(rows) do
    width = math.max(width, text.length(row[1]))
  end
  local lines = tables.map(rows, function(row)
    return "  " .. row[1] .. (" "):rep(width - text.length(row[1]) + 2) .. row[2]
  end)
  return #rows > 0 and title .. ":\n" .. table.concat(lines, "\n") or nil
end

---@param command Operation
---@param path string[]
---@return string
return function(command, path)
  local subcommands = tables.map(arguments.subcommands(command), function(subcommand)
    local _, words = arguments.spellings(subcommand)
    return { text.trim(subcommand.word .. " " .. words), subcommand.summary }
  end)
  local options = tables.map(arguments.options(command), function(option)
    return { option.terminal, option.help }
  end)
  local _, operands = arguments.spellings(command)
  if #subcommands > 0 then
    operands = command.run and "[COMMAND]" or "COMMAND"
  end
  local blocks = {
    text.trim(("Usage: %s [OPTIONS] %s"):format(table.concat(path, " "), operands)),
    command.summary,
    command.details,
  }
  tables.extend(blocks, { section("Commands", subcommands) })
  table.insert(blocks, section("Options", options))
  return table.concat(blocks, "\n\n")
end
