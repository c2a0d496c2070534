-- Where Claude Code keeps a user's files.
local filepath = require("base.filepath")
local fs = require("base.fs")

local home = {}

local HOST_PATTERNS = {
  "^%.claude%.json",
  "^backups/",
  "^file%-history/",
  "^history%.jsonl$",
  "^rm%-guard/",
  "^session%-env/",
  "^sessions/",
  "^shell%-snapshots/",
  "^tasks/",
  "^todos/",
}

---@param environment? Environment
---@return string?
local function named_folder(environment)
  local named = filepath.from_variable("CLAUDE_CONFIG_DIR", environment) or ""
  return named:find("%S") and filepath.absolute(filepath.expand_home(named)) or nil
end

---@param environment? Environment
---@return string
function home.folder(environment)
  return named_folder(environment) or filepath.expand_home("~/.claude")
end

---@return string file that holds its state and its MCP servers
function home.state_file()
  local earliest = home.folder() .. "/.config.json" -- Claude Code keeps to it where it exists
  if fs.kind(earliest) then
    return earliest
  end
  return (named_folder() or filepath.expand_home("~")) .. "/.claude.json"
end

---@param environment? Environment
---@return HomeFiles
function home.files(environment)
  return {
    folder = home.folder(environment),
    host_writes = { "projects", "../.claude.json" },
    host_patterns = HOST_PATTERNS,
    people_write = { "CLAUDE.md", "settings.json", "agents", "commands", "rules", "skills" },
  }
end

return home
