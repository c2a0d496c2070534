-- The home of Codex.
local filepath = require("base.filepath")
local fs = require("base.fs")

local home = {}

---Codex resolves the links in a home that is named, and not in its usual one. Trust goes by this path.
---@return string
function home.folder()
  local named = filepath.from_variable("CODEX_HOME")
  if named and named ~= "" then
    return fs.real_path(filepath.absolute(named))
  end
  return filepath.expand_home("~/.codex")
end

return home
