local failure = require("base.failure")
local fs = require("base.fs")
local worker = require("script.worker")

-- Where time is not what is tried, a slow machine gets plenty.
local AMPLE_MS, SHORT_MS = 10000, 100
local MEMORY_BYTES = 16 << 20

---@param source string
---@param time_ms integer
---@return table? value
---@return string outcome in words
local function run(source, time_ms)
  local reply, fault = worker.call({
    operation = "load",
    scripts = { { name = "settings", file = "trial.lua", source = source } },
    time_ms = time_ms,
    memory_bytes = MEMORY_BYTES,
  })
  fault = fault or assert(reply).fault
  return reply and reply.value, fault and fault.message or "ran to its end"
end

local function require_answer()
  local value, outcome = run('return { answer = "罗勒" .. 6 * 7 }', AMPLE_MS)
  if not value or value.answer ~= "罗勒42" then
    failure.raise("a sound script gave no right answer: it %s", outcome)
  end
end

---@param what string
---@param source string
---@param time_ms integer
---@param expected string a part of the fault's message
local function require_stopped(what, source, time_ms, expected)
  local _, outcome = run(source, time_ms)
  if not outcome:find(expected, 1, true) then
    failure.raise("%s was not stopped by its limit: it %s", what, outcome)
  end
end

---@type Trial
return function(folder)
  require_answer()
  require_stopped("an endless loop", "while true do end", SHORT_MS, "ran for more than")
  local search = 'string.find(("a"):rep(200), ("a*"):rep(20) .. "b")'
  require_stopped("an endless match", search, SHORT_MS, "ran for more than")
  -- It ends by itself, so a limit that fails costs this machine no more than 128 MiB.
  local hog = 'local kept = {} for n = 1, 128 do kept[n] = ("x"):rep(1 << 20) end return {}'
  require_stopped("a memory hog", hog, AMPLE_MS, "used more than")
  local path = folder .. "/escaped"
  local writer = ("io.open(%q, 'w'):close() return {}"):format(path)
  require_stopped("a script that writes a file", writer, AMPLE_MS, "a policy has no files")
  failure.check(not fs.kind(path), "a script made a file")
  require_answer()
  return "a script answered; endless ones, a memory hog and a write were stopped"
end
