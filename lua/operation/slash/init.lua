local failure = require("base.failure")
local modules = require("base.modules")
local tables = require("base.tables")
local text = require("base.text")

---Returns what the person is shown, or throws a failure.
---@alias SlashCommand async fun(session: Session, input: string): string

local commands = {}
for _, name in ipairs(modules.find("^lua/operation/slash/(.+)%.lua$")) do
  if name ~= "init" then
    commands = tables.merge(commands, (require("operation.slash." .. name)))
  end
end

---@async
---@param params { name: string, input: string? }
---@param session Session
---@return string
return function(params, session)
  local input = text.trim(params.input or "")
  local word, rest = input:match("^(%S*)%s*(.*)$")
  local specific = commands[params.name .. " " .. word:lower()]
  if specific then
    return specific(session, rest)
  elseif not commands[params.name] then
    failure.usage("There is no command /%s.", params.name)
  end
  return commands[params.name](session, input)
end
