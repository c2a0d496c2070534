-- What the settings.lua and redact.lua in force return. Each version is run once in a process.
local async = require("base.async")
local faults = require("script.faults")
local worker = require("script.worker")

local returned = {}

---@alias LoadedScript { source: string?, value: table?, broken: string? }

---@type table<string, LoadedScript> by file
local cache = {}

---@param script Script
---@return LoadedScript?
local function cached(script)
  local loaded = cache[script.file]
  return loaded and loaded.source == script.source and loaded or nil
end

---@param history ScriptHistory
---@return boolean
local function is_untried(history)
  return not history.broken and history.last_good ~= history.version
end

---@param script Script
---@param redact fun(message: string): string
---@param check? fun(value: table): string? problem
local function evaluate(script, redact, check)
  local value, fault = worker.load(script)
  local problem = value and check and check(value)
  if problem then
    fault = { file = script.file, kind = "load", message = problem }
  end
  if fault then
    fault.message = redact(fault.message)
    faults.record(script, fault)
  end
  local history = faults.history(script)
  if not fault then
    history.last_good, history.value = script.source, value
  elseif fault.kind ~= "stall" or history.suspended then -- a stall is worth another try
    history.broken = faults.describe(fault)
  end
  faults.remember(script, history)
end

---@param script Script
---@param ... any as for `evaluate`
---@return LoadedScript
local function load(script, ...)
  local loaded = cached(script) -- by the task whose turn came before
  if loaded then
    return loaded
  elseif is_untried(faults.history(script)) then
    evaluate(script, ...)
  end
  local history = faults.history(script)
  if is_untried(history) then
    return { value = history.value, broken = script.file .. ": the policy worker did not answer" }
  end
  cache[script.file] = { source = script.source, value = history.value, broken = history.broken }
  return cache[script.file]
end

---The same table is returned until the file changes. Then a task waits for the worker.
---@param script Script
---@param redact fun(message: string): string for a fault, which may quote the script
---@param check? fun(value: table): string? problem
---@return table? value that of the last good version, if this one is broken
---@return string? broken
function returned.by(script, redact, check)
  local loaded = cached(script)
  if not loaded then
    -- Any message may need the settings before it takes effect, so the next must not overtake it.
    local _ <close> = script.name == "settings" and async.hold()
    loaded = worker.in_turn(script.file, load, script, redact, check)
  end
  return loaded.value, loaded.broken
end

return returned
