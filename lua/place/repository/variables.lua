-- An engine that hooks share has no variables of its own for git. Each project's come from the hook
-- that last opened a session there.
local git = require("core.git")
local system = require("base.system")
local variables = require("base.variables")

local git_variables = {}

---@param root string
---@param environment Environment
function git_variables.adopt(root, environment)
  local chosen = {}
  for given, value in pairs(environment) do
    local name = system.name == "windows" and given:upper() or given
    if name == "PATH" or name:find("^GIT_CONFIG_") then
      chosen[name] = value
    end
  end
  git.use_variables(root, variables.list(chosen))
end

return git_variables
