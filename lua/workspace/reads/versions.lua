-- The present versions of many files: local ones from the core, remote ones from the host.
local async = require("base.async")
local clock = require("base.clock")
local log = require("base.log")
local stat = require("core.stat")
local system = require("base.system")

local versions = {}

local LOOP_BUDGET_MS = 5
local TIME_WRAP_NS = (1 << 32) * 1000000000

---@type table<Reads, number> how long a file took in the last batch of each
local ms_a_file = setmetatable({}, { __mode = "k" })

---On Windows libuv keeps a time's seconds in 32 bits with a sign, which Node reads without one.
---@param digits string nanoseconds
---@return string
local function signed_time(digits)
  local ns = math.tointeger(tonumber(digits))
  return ns and ns >= TIME_WRAP_NS // 2 and tostring(ns - TIME_WRAP_NS) or digits
end

---A local file's version as the core would give it. On Windows that has no device number, because
---each release of libuv reads another.
---@param version string
---@return string
function versions.from_host(version)
  if system.name ~= "windows" then
    return version
  end
  local number_and_size, modified, changed = version:match("^%d+:(%d+:%d+):(-?%d+):(-?%d+)$")
  if not number_and_size then
    return version
  end
  return ("0:%s:%s:%s"):format(number_and_size, signed_time(modified), signed_time(changed))
end

---A trip to the thread pool costs more than a few hundred stats on a local disk, so the pool is
---kept for file systems that are known or seen to be slow.
---@async
---@param reads Reads whose files they are
---@param paths string[]
---@param settings Settings
---@return (FileVersion?)[] found nil where a file could not be examined
function versions.of_local(reads, paths, settings)
  if not paths[1] then
    return {}
  end
  local began = clock.monotonic()
  local found, errors
  if (ms_a_file[reads] or 0) * #paths > LOOP_BUDGET_MS or settings.usePolling then
    found, errors = async.await(function(resume)
      stat.versions_async(paths, settings.statConcurrency, resume)
    end)
  else
    found, errors = stat.versions(paths)
  end
  ms_a_file[reads] = (clock.monotonic() - began) / #paths
  for index in pairs(errors) do
    found[index] = nil
  end
  return found
end

---@async
---@param session Session
---@param paths string[]
---@param settings Settings
---@param deadline number monotonic
---@return (FileVersion?)[] found nil where a file could not be examined
function versions.of_remote(session, paths, settings, deadline)
  if not (paths[1] and session.host.stat) then
    return {}
  end
  local timeout_ms = math.max(0, math.ceil(deadline - clock.monotonic()))
  local given, problem = session.host.stat(session.id, paths, settings.statConcurrency, timeout_ms)
  if not given then
    log.rarely("host/stat", 60000, "cannot check remote files: %s", problem)
  end
  local found = {}
  for index, version in ipairs(given or {}) do
    if type(version) == "string" or version == false then
      found[index] = version
    end
  end
  return found
end

return versions
