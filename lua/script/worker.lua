-- Has worker processes run the scripts that did not come with the binary. A task waits for them on
-- the loop; any other caller blocks.
local Slots = require("base.slots")
local async = require("base.async")
local builtin = require("script.builtin")
local marshal = require("core.marshal")
local processes = require("core.worker")
local tables = require("base.tables")

---@class WorkerRequest
---@field operation "decide"|"load"|"try_loading"|"match"|"test"
---@field scripts Script[] those that an overrun may be blamed on, the likeliest first
---@field time_ms? integer
---@field memory_bytes? integer
---@field [string] any

---@class Ruling
---@field answer? table none if even the embedded script failed
---@field problem? string why it did
---@field script? Script the one that answered, unless it was the embedded one
---@field faults Fault[]
---@field sound Script[] those that ran, as they are now, without a fault
---@field printed string[]

local worker = { TIME_MS = 250, MEMORY_BYTES = 64 << 20 }

-- The worker counts its own processor time. The clock is the backstop for one that cannot.
local CLOCK_FACTOR, START_MS = 3, 2000
local MAX_WORKERS = 4
local STALLS =
  { ETIMEDOUT = "did not answer in time and was stopped", EPIPE = "ended the policy worker" }

local patience_ms = 0
local turns = Slots.new(MAX_WORKERS, 1)

---@type WorkerProcess[] the one used last is taken first, so a second starts only on need
local idle = {}

---For tools that no agent waits on: a slow machine is then never mistaken for a stuck worker.
function worker.be_patient()
  patience_ms = 10000
end

---Calls `action` with a worker set aside for it. An owner has one turn at a time, so its runaway
---script holds up nobody else's.
---@param owner string a project's root, or a script's file
---@param action function
---@return any ... its results
function worker.in_turn(owner, action, ...)
  return turns:run(owner, action, ...)
end

---@param request WorkerRequest
---@param last_words string
---@return Fault
local function overrun(request, last_words)
  local message = ("used more than %d MiB and was stopped"):format(request.memory_bytes >> 20)
  if last_words:find("^!time") then
    message = ("ran for more than %d ms and was stopped"):format(request.time_ms)
  end
  local fault = { file = request.scripts[1].file, kind = "overrun", message = message }
  for line, file in last_words:gmatch("\0(%d+) @([^\0]*)") do
    for _, script in ipairs(request.scripts) do
      if script.file == file then
        return tables.merge(fault, { file = file, line = math.tointeger(tonumber(line)) })
      end
    end
  end
  return fault
end

---A worker whose reply begins with "!" has passed a limit, or runs no scripts. Any other that
---answers is kept.
---@param process WorkerProcess
---@param bytes string
---@param timeout_ms integer
---@return string? reply, string? message, string? code
local function exchange_with(process, bytes, timeout_ms)
  local reply, message, code
  if coroutine.isyieldable() then
    ---@diagnostic disable-next-line: await-in-sync
    reply, message, code = async.await(function(resume)
      process:exchange(bytes, timeout_ms, resume)
    end)
  else
    reply, message, code = process:exchange(bytes, timeout_ms)
  end
  if reply and not reply:find("^!") then
    table.insert(idle, process)
  else
    process:stop()
  end
  return reply, message, code
end

---@param bytes string
---@param timeout_ms integer
---@return string? reply, string? message, string? code
local function exchange(bytes, timeout_ms)
  if idle[1] then
    local reply, message, code = exchange_with(table.remove(idle), bytes, timeout_ms)
    if code ~= "EPIPE" then -- it may have been killed while idle, which is no script's fault
      return reply, message, code
    end
  end
  local process, message, code = processes.start("policy-worker")
  if not process then
    return nil, message, code
  end
  return exchange_with(process, bytes, timeout_ms + START_MS)
end

---@param request WorkerRequest
---@return table? reply
---@return Fault? fault why there is none
function worker.call(request)
  request.time_ms = request.time_ms or worker.TIME_MS
  request.memory_bytes = request.memory_bytes or worker.MEMORY_BYTES
  local timeout_ms = CLOCK_FACTOR * request.time_ms + patience_ms
  local file = request.scripts[1].file
  local reply, message, code = worker.in_turn(file, exchange, marshal.encode(request), timeout_ms)
  if not reply then
    return nil, { file = file, kind = "stall", message = STALLS[code] or message }
  elseif reply:find("^!refused ") then
    return nil, { file = file, kind = "stall", message = reply:match(" (.*)") }
  elseif reply:find("^!") then
    return nil, overrun(request, reply)
  end
  return marshal.decode(reply)
end

---What a settings.lua or a redact.lua returns.
---@param script Script
---@return table? value
---@return Fault?
function worker.load(script)
  local reply, fault = worker.call({ operation = "load", scripts = { script } })
  return reply and reply.value, fault or assert(reply).fault
end

---Why a script of any kind does not load, if so.
---@param script Script
---@return Fault?
function worker.try_loading(script)
  local reply, fault = worker.call({ operation = "try_loading", scripts = { script } })
  return fault or assert(reply).fault
end

---Asks the scripts in turn. One that takes the worker down is left out and the rest are asked again.
---@param name string
---@param scripts Script[] the strongest first
---@param facts table
---@return Ruling
function worker.decide(name, scripts, facts)
  ---@type Ruling
  local ruling = { faults = {}, sound = {}, printed = {} }
  local encoded = scripts[1] and marshal.encode(facts)
  while scripts[1] do
    local verdict, fault = worker.call({
      operation = "decide",
      name = name,
      scripts = scripts,
      facts = encoded,
      memory_bytes = worker.MEMORY_BYTES + 8 * #encoded,
    })
    if verdict then
      ruling.answer, ruling.problem = verdict.answer, verdict.problem
      ruling.script, ruling.printed = scripts[verdict.by], verdict.printed
      tables.extend(ruling.faults, verdict.faults)
      for index in pairs(verdict.sound) do
        table.insert(ruling.sound, scripts[index])
      end
      return ruling
    end
    table.insert(ruling.faults, fault)
    scripts = tables.filter(scripts, function(script)
      return script.file ~= assert(fault).file
    end)
  end
  local ok, answer = pcall(builtin.decide, name, facts)
  if ok then
    ruling.answer = answer
  else
    ruling.problem = tostring(answer)
  end
  return ruling
end

return worker
