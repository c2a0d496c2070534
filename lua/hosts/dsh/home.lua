-- The home of DeepSeek Harness.
local filepath = require("base.filepath")

local home = {}

---Found as DSH finds it.
---@param environment? Environment
---@return string
function home.folder(environment)
  local named = filepath.from_variable("DSH_HOME", environment) or ""
  return filepath.expand_home(named:find("%S") and named or "~/.dsh")
end

---@param environment? Environment
---@return HomeFiles
function home.files(environment)
  return {
    folder = home.folder(environment),
    host_writes = { "sessions", "storages", "attachments", "profiles", ".anonymous-user-id" },
    people_write = { "AGENTS.md", "skills", ".agent-presets", "cordis.patch.yml" },
  }
end

return home
