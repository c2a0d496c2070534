-- Where Claude Code keeps its hooks and MCP servers, and what turns its hooks off.
local command_line = require("hosts.wiring.command_line")
local document = require("document")
local failure = require("base.failure")
local home = require("hosts.claude.home")
local system = require("base.system")
local tables = require("base.tables")

---@param root string?
---@return Document[] settings those of the project that can be read; later ones win
local function project_settings(root)
  return tables.filter_map(root and { "settings.json", "settings.local.json" } or {}, function(name)
    local ok, settings = failure.try(document.open, root .. "/.claude/" .. name, "json")
    return ok and settings or nil
  end)
end

---@param user_settings Document
---@param root string?
---@return Finding[]
local function inspect(user_settings, _, root)
  local deciding = user_settings
  for _, settings in ipairs(project_settings(root)) do
    if settings:get({ "disableAllHooks" }) ~= nil then
      deciding = settings
    end
  end
  if deciding:get({ "disableAllHooks" }) ~= true then
    return {}
  end
  local problem = "Claude Code runs no hooks, since %s sets disableAllHooks"
  return { { problem = problem:format(deciding.file), remedy = "Delete that setting." } }
end

return require("hosts.wiring.installer")({
  host = "claude",
  hooks = require("hosts.claude.hooks"),
  folder = home.folder,
  hooks_file = "settings.json",
  handler = function(program)
    -- On Windows its shell is Git Bash or else PowerShell, and no quoting suits both. With `args` it
    -- uses none. Elsewhere a line is safer: a release too old for `args` would run a bare `watchkeep`.
    if system.name == "windows" and not command_line.is_plain(program) then
      return { command = program, args = { "hook", "claude" } }
    end
    return { command = command_line.of(program, "claude") }
  end,
  servers = {
    file = home.state_file,
    format = "json",
    locked = true,
    key = "mcpServers",
    fields = { type = "stdio" },
  },
  permission = {
    list = { "permissions", "allow" },
    rules = { "mcp__watchkeep__project_memory", "mcp__watchkeep__project_search" },
  },
  inspect = inspect,
  other_hooks = function(_, root)
    return project_settings(root)
  end,
})
