-- What the settings.lua and redact.lua in force return. Each version is run once in a process.
local faults = require("script.faults")
local worker = require("script.worker")

local values = {}

---@type table<string, { source: string?, value: table?, broken: string? }>
local cache = {}

---@param script Script
---@param check? fun(value: table): string? problem
---@return ScriptHistory
local function evaluate(script, check)
  local value, fault = worker.load(script)
  local problem = value and check and check(value)
  fault = problem and { file = script.file, kind = "load", message = problem } or fault
  if fault then
    faults.record(script, fault)
  end
  local history = faults.history(script)
  if not fault then
    history.last_good, history.value = script.source, value
  elseif fault.kind ~= "stall" or history.suspended then -- a stall is worth another try
    history.broken = faults.describe(fault)
  end
  faults.remember(script, history)
  return history
end

---The same table is returned until the file changes.
---@param script Script
---@param check? fun(value: table): string? problem
---@return table? value that of the last good version, if this one is broken
---@return string? broken
function values.of(script, check)
  local cached = cache[script.file]
  if cached and cached.source == script.source then
    return cached.value, cached.broken
  end
  local history = faults.history(script)
  if not history.broken and history.last_good ~= history.version then
    history = evaluate(script, check)
  end
  if not history.broken and history.last_good ~= history.version then
    return history.value, script.file .. ": the policy worker did not answer"
  end
  cache[script.file] = { source = script.source, value = history.value, broken = history.broken }
  return history.value, history.broken
end

return values
