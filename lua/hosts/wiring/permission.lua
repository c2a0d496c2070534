-- The rules by which a host runs the tools of Watchkeep's MCP server without asking.
local json = require("base.json")
local tables = require("base.tables")

---@class PermissionRules
---@field list KeyPath of the allowing rules, in the hooks' file
---@field rules string[]

local permission = {}

---@param config Document
---@param wanted PermissionRules
---@return any[]
local function present(config, wanted)
  local rules = config:get(wanted.list)
  return json.is_list(rules) and rules or {}
end

---@param config Document
---@param wanted PermissionRules
---@return string? done
function permission.add(config, wanted)
  local is_present = tables.set(present(config, wanted))
  local missing = tables.filter(wanted.rules, function(rule)
    return not is_present[rule]
  end)
  for _, rule in ipairs(missing) do
    config:put(tables.joined(wanted.list, { #present(config, wanted) + 1 }), rule)
  end
  return missing[1] and "allow " .. table.concat(missing, ", ")
end

---@param config Document
---@param wanted PermissionRules
---@return string? done
function permission.remove(config, wanted)
  local rules, is_ours, done = present(config, wanted), tables.set(wanted.rules), nil
  for index = #rules, 1, -1 do
    if is_ours[rules[index]] then
      config:remove(tables.joined(wanted.list, { index }))
      done = "remove the rules that allow Watchkeep's tools"
    end
  end
  return done
end

return permission
