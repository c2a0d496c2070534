-- The home of DeepSeek Harness.
local filepath = require("base.filepath")

local home = {}

---Found as DSH finds it.
---@return string
function home.folder()
  local named = os.getenv("DSH_HOME") or ""
  return filepath.expand_home(named:find("%S") and named or "~/.dsh")
end

return home
