-- Finds and runs other programs. It blocks, so a serving engine calls it in a job.
local system = require("base.system")
local tables = require("base.tables")
local uv = require("luv")
local variables = require("base.variables")

local programs = {}

local WINDOWS = system.name == "windows"
local VERSION_WAIT_MS = 10000

---@param name string
---@return string? path the first on PATH; a relative folder there is passed over
function programs.find(name)
  return variables.programs(uv.os_environ(), name, { ".exe", ".cmd" })[1]
end

---@param program string
---@param arguments string[]
---@return string program
---@return table options
local function spawnable(program, arguments)
  if not (WINDOWS and program:find("%.cmd$")) then
    return program, { args = arguments }
  end
  -- npm's commands are batch files there, which only cmd runs.
  local words = tables.extend({ (program:gsub("/", "\\")) }, arguments)
  local line = '""' .. table.concat(words, '" "') .. '""'
  return os.getenv("COMSPEC") or "cmd.exe", { args = { "/d", "/s", "/c", line }, verbatim = true }
end

---@param program string
---@param arguments string[]
---@param limit_ms? integer
---@return boolean succeeded
---@return string output of both streams, or why it did not start
function programs.run(program, arguments, limit_ms)
  local file, options = spawnable(program, arguments)
  local ends, pipe, timer = assert(uv.pipe()), assert(uv.new_pipe()), assert(uv.new_timer())
  local parts, succeeded, is_read = {}, nil, false
  options.stdio, options.hide = { nil, ends.write, ends.write }, true
  local process, message = uv.spawn(file, options, function(code, signal)
    succeeded = code == 0 and signal == 0
  end)
  uv.fs_close(ends.write)
  pipe:open(ends.read)
  pipe:read_start(function(_, bytes)
    parts[#parts + 1], is_read = bytes, not bytes
  end)
  if process and limit_ms then
    timer:start(limit_ms, 0, function()
      process:kill("sigkill")
      is_read = true
    end)
  end
  while process and (succeeded == nil or not is_read) do
    uv.run("once")
  end
  for _, handle in ipairs({ pipe, timer, process }) do
    handle:close()
  end
  uv.run("nowait")
  return succeeded == true, process and table.concat(parts) or tostring(message)
end

---@param program string
---@return string? version nil unless it is a Watchkeep that runs
function programs.version_of(program)
  local succeeded, output = programs.run(program, { "--version" }, VERSION_WAIT_MS)
  return succeeded and output:match("^watchkeep (%d%S*)") or nil
end

return programs
