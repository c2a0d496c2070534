-- Where Claude Code keeps a user's files.
local filepath = require("base.filepath")
local fs = require("base.fs")

local home = {}

---@return string?
local function named_folder()
  local named = filepath.from_variable("CLAUDE_CONFIG_DIR") or ""
  return named:find("%S") and filepath.absolute(filepath.expand_home(named)) or nil
end

---@return string
function home.folder()
  return named_folder() or filepath.expand_home("~/.claude")
end

---@return string file that holds its state and its MCP servers
function home.state_file()
  local earliest = home.folder() .. "/.config.json" -- Claude Code keeps to it where it exists
  if fs.kind(earliest) then
    return earliest
  end
  return (named_folder() or filepath.expand_home("~")) .. "/.claude.json"
end

return home
