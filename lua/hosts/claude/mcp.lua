-- Claude Code names the project in the environment of each MCP server that it starts.
local filepath = require("base.filepath")

---@type McpClues
return {
  folder = function()
    local folder = filepath.from_variable("CLAUDE_PROJECT_DIR")
    return folder ~= "" and folder or nil
  end,
}
