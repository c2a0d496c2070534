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

---@param command Command
---@param path string[]
---@return string
return function(command, path)
  local subcommands = tables.map(arguments.subcommands(command), function(subcommand)
    local form = text.trim(subcommand.name .. " " .. (subcommand.words or ""))
    return not subcommand.hidden and { form, subcommand.summary } or nil
  end)
  local options = tables.map(arguments.options(command), function(option)
    return { text.trim("--" .. option.name .. " " .. (option.value or "")), option.help }
  end)
  local operands = #subcommands > 0 and (command.run and "[COMMAND]" or "COMMAND") or command.words
  local blocks = {
    text.trim(("Usage: %s [OPTIONS] %s"):format(table.concat(path, " "), operands or "")),
    command.summary,
    command.details,
  }
  blocks[#blocks + 1] = section("Commands", subcommands)
  blocks[#blocks + 1] = section("Options", options)
  return table.concat(blocks, "\n\n")
end
