-- Where Codex keeps its hooks and MCP servers, and what turns its hooks off.
local command_line = require("hosts.wiring.command_line")
local document = require("document")
local failure = require("base.failure")
local home = require("hosts.codex.home")
local place = require("document.place")
local tables = require("base.tables")
local trust = require("hosts.codex.trust")

local HOOKS_FILE_KEYS = tables.set({ "description", "hooks" })

---@param hooks Document
---@return Finding? finding if Codex would take the whole file for invalid
local function unreadable(hooks)
  local problem = "Codex ignores %s, since it has %s"
  if place.start(hooks.source) > 1 then
    local remedy = "Save it as UTF-8 without one."
    return { problem = problem:format(hooks.file, "a byte-order mark"), remedy = remedy }
  end
  for _, key in ipairs(tables.sorted_keys(hooks:get({}))) do
    if not HOOKS_FILE_KEYS[key] then
      local remedy = "Delete that key. Codex allows only `hooks` and `description` there."
      return { problem = problem:format(hooks.file, ("the key `%s`"):format(key)), remedy = remedy }
    end
  end
  return nil
end

---@param config Document
---@return Finding?
local function feature_off(config)
  -- The second is the feature's earlier name.
  for _, name in ipairs({ "hooks", "codex_hooks" }) do
    local enabled = config:get({ "features", name })
    if enabled == true then
      return nil
    elseif enabled == false then
      local problem = "Codex runs no hooks, since %s sets features.%s to false"
      return { problem = problem:format(config.file, name), remedy = "Delete that setting." }
    end
  end
  return nil
end

return require("hosts.wiring.installer")({
  host = "codex",
  hooks = require("hosts.codex.hooks"),
  folder = home.folder,
  hooks_file = "hooks.json",
  handler = function(program)
    return { command = command_line.of(program, "codex") }
  end,
  trusts_by_position = true,
  servers = {
    file = function()
      return home.folder() .. "/config.toml"
    end,
    format = "toml",
    key = "mcp_servers",
    -- Codex keeps most variables from a server, which would then look in other folders than hooks do.
    fields = { env_vars = { "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME" } },
  },
  inspect = function(hooks, config)
    local obstacle = feature_off(config) or unreadable(hooks)
    return obstacle and { obstacle } or trust.findings(hooks, config)
  end,
  other_hooks = function(config, root)
    local ok, project = failure.try(document.open, ("%s/.codex/hooks.json"):format(root), "json")
    return { config, root and ok and project or nil }
  end,
})
