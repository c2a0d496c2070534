-- The two scripts that return a table: settings.lua and redact.lua.
local patterns = require("redact.patterns")
local run = require("policy.sandbox.run")
local shape = require("policy.shape")

local data = {}

local MAX_BYTES = 1 << 20

---@param value any
---@return string? problem
local function check_patterns(value)
  if not shape.is_list(value) then
    return "must return a list of Lua patterns, not " .. shape.describe(value)
  end
  for index, pattern in ipairs(value) do
    local problem = type(pattern) ~= "string" and "is not a string" or patterns.problem(pattern)
    if problem then
      return ("pattern %d, %s, %s"):format(index, shape.describe(pattern), problem)
    end
  end
  return nil
end

---@param script Script
---@return table? value
---@return Fault?
function data.load(script)
  local ok, result = run.load(script)
  if not ok then
    return nil, result
  end
  local value, problem = run.plain(result, MAX_BYTES)
  if script.name == "redact" and (not problem or type(result) ~= "table") then
    problem = check_patterns(value or result)
  elseif type(result) ~= "table" then
    problem = "must return a table of settings, not " .. shape.describe(result)
  end
  if problem then
    return nil, run.fault(script.file, "load", problem)
  end
  return value
end

return data
