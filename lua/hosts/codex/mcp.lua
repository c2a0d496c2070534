-- Codex may start an MCP server in any folder, but each tool call says whose it is.
local filepath = require("base.filepath")
local string_or_nil = require("hosts.message").string_or_nil
local table_or_empty = require("hosts.message").table_or_empty

---@type McpClues
return {
  session = function(meta)
    -- A subagent has a thread of its own, and its parent's session.
    return string_or_nil(meta.sessionId or meta.threadId)
  end,
  agent = function(meta)
    return string_or_nil(meta.threadId)
  end,
  -- Codex lists a workspace only for a git repository.
  folder = function(meta)
    local workspaces = table_or_empty(table_or_empty(meta["x-codex-turn-metadata"]).workspaces)
    local only = next(workspaces)
    if type(only) == "string" and next(workspaces, only) == nil then
      return filepath.native(only)
    end
    return nil
  end,
}
