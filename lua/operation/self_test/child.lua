-- A process of `watchkeep trial`.
local async = require("base.async")
local failure = require("base.failure")
local filepath = require("base.filepath")
local json = require("base.json")
local text = require("base.text")
local uv = require("luv")

---@class TrialChild
---@field output string what it has printed so far
---@field spoke Future settles at its first line, or its end
---@field ended Future settles once it has ended, and all that it printed is here
---@field package complaints string
---@field package ending? string
---@field package process table
local Child = {}
Child.__index = Child

local MAX_COMPLAINT_CHARS = 2000

---@async
---@param pipe table
---@param on_bytes fun(bytes: string)
local function read_all(pipe, on_bytes)
  async.await(function(resume)
    pipe:read_start(function(_, bytes)
      if bytes then
        on_bytes(bytes)
      else
        resume()
      end
    end)
  end)
  pipe:close()
end

---@param part string
---@param folder string which it makes
---@param variables? string[] NAME=value each; by default those of this process
---@return TrialChild
function Child.start(part, folder, variables)
  local self = setmetatable({ output = "", complaints = "", spoke = async.future() }, Child)
  local stdout, stderr, exited = assert(uv.new_pipe()), assert(uv.new_pipe()), async.future()
  local program = failure.check(filepath.program())
  local process, message = uv.spawn(program, {
    args = { "trial", part, "--in", folder, "--json" },
    env = variables,
    stdio = { nil, stdout, stderr },
    hide = true,
  }, function(code, signal)
    self.ending = signal ~= 0 and "signal " .. signal or ("exit code 0x%X"):format(code)
    exited:settle(true)
  end)
  self.process = failure.check(process, ("cannot start %s: %s"):format(program, message))
  local complained = async.start(read_all, stderr, function(bytes)
    self.complaints = self.complaints .. bytes
  end)
  ---@async
  self.ended = async.start(function()
    read_all(stdout, function(bytes)
      self.output = self.output .. bytes
      if bytes:find("\n") then
        self.spoke:settle(true)
      end
    end)
    complained:wait()
    exited:wait()
    self.process:close()
    self.spoke:settle(true)
  end)
  return self
end

function Child:kill()
  if not self.ending then
    self.process:kill("sigkill")
  end
end

Child.__close = Child.kill

---For one that has ended.
---@return { detail: string?, note: Finding?, error: string? }
function Child:report()
  local said = json.decode(self.output)
  if type(said) == "table" and (said.error or self.ending == "exit code 0x0") then
    return said
  end
  local complaints = text.ellipsize(text.trim(text.valid(self.complaints)), MAX_COMPLAINT_CHARS)
  return { error = text.trim(("its process ended with %s\n%s"):format(self.ending, complaints)) }
end

return Child
