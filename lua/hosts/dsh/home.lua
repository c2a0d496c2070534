-- The home of DeepSeek Harness.
local filepath = require("base.filepath")

local home = {}

---Found as DSH finds it.
---@return string
function home.folder()
  local named = filepath.from_variable("DSH_HOME") or ""
  return filepath.expand_home(named:find("%S") and named or "~/.dsh")
end

---@return HomeFiles
function home.files()
  return {
    folder = home.folder(),
    host_writes = { "sessions", "storages", "attachments", "profiles", ".anonymous-user-id" },
    people_write = { "AGENTS.md", "skills", ".agent-presets", "cordis.patch.yml" },
  }
end

return home
