-- Features and commands are found by where their files lie, so that no list has to be kept.
local embedded = require("core.embedded")
local tables = require("base.tables")

local modules = {}

---What `pattern` captures from each embedded path that it matches.
---@param pattern string such as "^lua/([%w_]+)/service%.lua$"
---@return string[]
function modules.find(pattern)
  return tables.filter_map(embedded.paths(), function(path)
    return (path:match(pattern))
  end)
end

return modules
