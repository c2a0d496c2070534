-- Watchkeep's entry among a host's MCP servers.
local command_line = require("hosts.wiring.command_line")
local tables = require("base.tables")

local server = {}

---@param wiring Wiring
---@param ... string|integer
---@return KeyPath
local function path_of(wiring, ...)
  return { wiring.servers.key, "watchkeep", ... }
end

---@param config Document
---@param wiring Wiring
---@return boolean
function server.exists(config, wiring)
  return config:get(path_of(wiring)) ~= nil
end

---@param config Document
---@param wiring Wiring
---@return string? program none if a person has made the entry run something else, such as npx
function server.program_in(config, wiring)
  local program = config:get(path_of(wiring, "command"))
  local serves = config:get(path_of(wiring, "args", 1)) == "mcp"
  return serves and command_line.is_watchkeep(program) and program or nil
end

---@param config Document
---@param wiring Wiring
---@param program string
---@return string? done
function server.add(config, wiring, program)
  local present = server.program_in(config, wiring)
  if present == program then
    return nil
  elseif present then
    config:put(path_of(wiring, "command"), program)
    return "point the MCP server watchkeep at " .. program
  elseif server.exists(config, wiring) then
    config:refuse(
      path_of(wiring),
      "the MCP server watchkeep is not `watchkeep mcp`; rename or remove it"
    )
  end
  local entry = tables.merge(wiring.servers.fields, { command = program, args = { "mcp" } })
  config:put(path_of(wiring), entry)
  return "add the MCP server watchkeep"
end

---@param config Document
---@param wiring Wiring
---@return string? done
function server.remove(config, wiring)
  if not server.program_in(config, wiring) then
    return nil
  end
  config:remove(path_of(wiring))
  return "remove the MCP server watchkeep"
end

return server
