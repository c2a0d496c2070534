-- Claude Code names the project in the environment of each MCP server that it starts.
local filepath = require("base.filepath")
local string_or_nil = require("hosts.message").string_or_nil

---@type McpClues
return {
  call = function(meta)
    return string_or_nil(meta["claudecode/toolUseId"])
  end,
  folder = function()
    local folder = filepath.from_variable("CLAUDE_PROJECT_DIR")
    return folder ~= "" and folder or nil
  end,
}
