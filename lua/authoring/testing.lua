-- What a *_test.lua file sees. Each test has a request of its own and the file is run anew for it,
-- so one that overruns takes no other with it.
local chain = require("policy.sandbox.chain")
local data = require("policy.sandbox.data")
local facts = require("policy.facts")
local faults = require("script.faults")
local inspect = require("policy.inspect")
local layers = require("script.layers")
local marshal = require("core.marshal")
local patterns = require("redact.patterns")
local resolve = require("settings.resolve")
local run = require("policy.sandbox.run")
local samples = require("authoring.samples")
local sandbox = require("core.sandbox")
local secrets = require("redact.secrets")
local shape = require("policy.shape")
local tables = require("base.tables")
local worker = require("script.worker")

local MAX_FACTS_BYTES = 16 << 20

---@param actual any
---@param expected any
---@param path string
---@return string? difference the first one
local function compare(actual, expected, path)
  if type(actual) == "table" and type(expected) == "table" and not rawequal(actual, expected) then
    local keys = {}
    for key in pairs(tables.merge(actual, expected)) do
      table.insert(keys, key)
    end
    table.sort(keys, function(a, b)
      return tostring(a) < tostring(b)
    end)
    for _, key in ipairs(keys) do
      local step = type(key) == "string" and "." .. key or "[" .. tostring(key) .. "]"
      local difference = compare(actual[key], expected[key], path .. step)
      if difference then
        return difference
      end
    end
    return nil
  elseif actual == expected then
    return nil
  end
  return ("not equal%s\nexpected: %s\n  actual: %s"):format(
    path == "" and "" or " at " .. path,
    inspect(expected),
    inspect(actual)
  )
end

---@param actual any
---@param expected any
local function equal(actual, expected)
  local difference = compare(actual, expected, "")
  if difference then
    error(difference, 0)
  end
end

---@param wanted boolean
---@return fun(whole: string, part: string)
local function containment(wanted)
  return function(whole, part)
    local holds = type(whole) == "string" and whole:find(part, 1, true) ~= nil
    if holds ~= wanted or type(whole) ~= "string" then
      local form = wanted and "expected to find %s\nin: %s" or "expected not to find %s\nin: %s"
      error(form:format(inspect(part), inspect(whole)), 0)
    end
  end
end

---@generic T
---@param value T?
---@param problem string?
---@return T
local function insist(value, problem)
  return problem and error(problem, 0) or value
end

---@param script Script?
---@return table
local function value_of(script)
  if not script then
    return {}
  end
  local value, fault = data.load(script)
  return insist(value, fault and faults.describe(fault))
end

---@param request WorkerRequest
---@return table globals
local function toolkit(request)
  ---@type table<string, Script>
  local under_test = {}
  for _, script in ipairs(request.scripts) do
    under_test[script.name or ""] = script
  end
  local kit = { equal = equal, contains = containment(true), lacks = containment(false) }
  kit.sample = samples.of

  function kit.settings()
    local script = under_test.settings
    local resolved = resolve({ script and layers.settings_source(script, value_of(script)) })
    local problem = resolved.problems[1]
    return insist(resolved.values, problem and problem.source .. ": " .. problem.message)
  end

  ---A fault fails the test, where in a session the layer below would answer.
  function kit.decide(name, given)
    given = insist(run.plain(given or {}, MAX_FACTS_BYTES))
    local base = { settings = kit.settings(), now = samples.FIXED_NOW }
    local complete = insist(facts.complete(name, given, base, true))
    sandbox.limit_time(worker.TIME_MS)
    local verdict = chain.ask(name, { under_test[name] }, marshal.encode(complete))
    sandbox.limit_time(request.time_ms)
    if verdict.problem then
      error(samples.explain(name, given, verdict.problem), 0)
    elseif verdict.faults[1] then
      error(faults.describe(verdict.faults[1]), 0)
    end
    local answer = insist(verdict.answer, shape.check_answer(name, verdict.answer))
    return answer, layers.origin(name, verdict.by and under_test[name])
  end

  function kit.redact(source)
    source = secrets.redact(source)
    return patterns.replace(source, patterns.find(value_of(under_test.redact), source))
  end
  return kit
end

---Lists the tests of the first script, and runs the one at `request.index` if there is one.
---@param request WorkerRequest
---@return { names: string[], fault: Fault? }
return function(request)
  local file, kit, names, bodies = request.scripts[1], toolkit(request), {}, {}
  function kit.test(name, body)
    if type(name) ~= "string" or type(body) ~= "function" then
      error("test takes a name and a function", 2)
    end
    names[#names + 1], bodies[#bodies + 1] = name, body
  end
  local ok, fault = run.load(file, kit)
  if ok and request.index then
    ok, fault = run.protected(file.file, "call", bodies[request.index])
  end
  return { names = names, fault = not ok and fault or nil }
end
