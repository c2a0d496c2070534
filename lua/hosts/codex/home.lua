-- The home of Codex.
local filepath = require("base.filepath")
local fs = require("base.fs")

local home = {}

local HOST_PATTERNS = {
  "^[^/]+%.sqlite[^/]*$",
  "^%.?tmp/",
  "^history%.jsonl$",
  "^log/",
  "^session_index%.jsonl$",
  "^shell_snapshots/",
  "^skills/%.system/",
  "^thread%-writer%-locks/",
}

---Codex resolves the links in a home that is named, and not in its usual one. Trust goes by this path.
---@param environment? Environment
---@return string
function home.folder(environment)
  local named = filepath.from_variable("CODEX_HOME", environment)
  if named and named ~= "" then
    return fs.real_path(filepath.absolute(named))
  end
  return filepath.expand_home("~/.codex")
end

---@param environment? Environment
---@return HomeFiles
function home.files(environment)
  return {
    folder = home.folder(environment),
    host_writes = { "sessions", "archived_sessions" },
    host_patterns = HOST_PATTERNS,
    people_write = { "AGENTS.md", "config.toml", "hooks.json", "prompts", "rules", "skills" },
  }
end

return home
