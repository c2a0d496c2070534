-- Borrows a host's model by running its command: no shell, and the prompt on standard input.
local async = require("base.async")
local checkout = require("place.checkout")
local choice = require("model.own.choice")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local reading = require("model.own.reading")
local system = require("base.system")
local text = require("base.text")
local user = require("place.user")
local uv = require("luv")
local variables = require("base.variables")

---A host's command that answers one question, with no tools, hooks or saved session.
---@class Lender
---@field program string
---@field arguments fun(model: string?, request: ModelRequest): string[]
---@field input fun(prompt: string): string what makes it take all of that as text
---@field environment fun(session: Environment, request: ModelRequest): Environment
---@field reply fun(output: string): ModelReply? nil if it printed none

local command = {}

local WINDOWS = system.name == "windows"
local MAX_OUTPUT_BYTES = 8 * 1024 * 1024
local MAX_QUOTED_CHARS = 300
local LAST_OUTPUT_MS = 1000 -- a process that it left behind may keep its pipes open
local SECRET_NAMES = { "KEY", "TOKEN", "SECRET", "PASSWORD" }

---@type table<Future, true> each settles with why its process is to be killed
local running = {}
local is_stopped = false

---@param project Project
---@param chosen ModelChoice
---@param environment Environment
---@return string? program never one that came with the project
---@return string? problem
function command.find(project, chosen, environment)
  local name = choice.lenders()[chosen.command].lender().program
  for _, path in ipairs(variables.programs(environment, name, { ".exe" })) do
    if not checkout.came_with(project.root, filepath.parent(path)) then
      return path
    end
  end
  return nil, name .. (WINDOWS and ".exe" or "") .. " is not on PATH"
end

---@async
---@param pipe table
---@param into string[]
---@param ended Future
local function collect(pipe, into, ended)
  local bytes = 0
  async.await(function(resume)
    pipe:read_start(function(_, chunk)
      bytes = bytes + #(chunk or "")
      if not chunk then
        resume()
      elseif bytes > MAX_OUTPUT_BYTES then
        ended:settle(true, "it printed more than any model writes")
      else
        table.insert(into, chunk)
      end
    end)
  end)
end

---@return string folder an empty one, where the command finds no project's files
local function neutral_folder()
  local folder = user.state_dir() .. "/model-command"
  failure.check(fs.make_folder(folder, { private = true }))
  return folder
end

---@async
---@param program string
---@param arguments string[]
---@param environment Environment
---@param request { prompt: string, deadline_ms: integer }
---@return string? killed why, if it was
---@return string output
---@return string complaints
local function run(program, arguments, environment, request)
  local folder, ended, exited = neutral_folder(), async.future(), async.future()
  local pipes = { assert(uv.new_pipe()), assert(uv.new_pipe()), assert(uv.new_pipe()) }
  local _ <close> = async.finally(function()
    running[ended] = nil
    for _, pipe in ipairs(pipes) do
      pipe:close()
    end
  end)
  local process, pid = uv.spawn(program, {
    args = arguments,
    env = variables.list(environment),
    cwd = folder,
    stdio = pipes,
    detached = not WINDOWS, -- a group of its own, so that its children can be killed with it
    hide = true,
  }, function()
    exited:settle(true)
    ended:settle(true)
  end)
  failure.check(process, ("cannot start %s: %s"):format(program, pid))
  running[ended] = true
  local output, complaints = {}, {}
  local printed = async.start(collect, pipes[2], output, ended)
  local complained = async.start(collect, pipes[3], complaints, ended)
  pipes[1]:write(request.prompt)
  pipes[1]:shutdown()

  if not ended:wait(request.deadline_ms) then
    ended:settle(true, ("it did not answer within %g s"):format(request.deadline_ms / 1000))
  end
  if exited:is_settled() then
    printed:wait(LAST_OUTPUT_MS)
    complained:wait(LAST_OUTPUT_MS)
  else
    uv.kill(WINDOWS and pid or -pid, "sigkill")
    exited:wait()
  end
  process:close()
  return ended:get(), table.concat(output), table.concat(complaints)
end

---@param said string by the command, which may repeat what a server said of its key
---@param environment Environment
---@return string
local function without_secrets(said, environment)
  for name, value in pairs(environment) do
    local secret = text.trim(value)
    if text.matches_any(name:upper(), SECRET_NAMES) and #secret >= reading.LEAST_SECRET_CHARS then
      said = reading.without(said, secret)
    end
  end
  return said
end

---@async
---@param project Project
---@param chosen ModelChoice
---@param environment Environment
---@param request ModelRequest
---@return ModelReply
function command.complete(project, chosen, environment, request)
  failure.check(not is_stopped, "the engine was stopped")
  local lender = choice.lenders()[chosen.command].lender()
  local program = failure.check(command.find(project, chosen, environment))
  local arguments = lender.arguments(chosen.model, request)
  local asked = { prompt = lender.input(request.prompt), deadline_ms = request.deadline_ms }
  local killed, output, complaints =
    run(program, arguments, lender.environment(environment, request), asked)
  local reply = not killed and lender.reply(output) or nil
  if not reply then
    local said = killed or text.is_blank(complaints) and "it printed no reply" or complaints
    reply = { text = "", finish = "error", failure = said }
  end
  reply.text = without_secrets(text.valid(reply.text), environment)
  if reply.failure then
    local said = text.collapse(text.printable(without_secrets(reply.failure, environment)))
    reply.failure = ("%s: %s"):format(lender.program, text.ellipsize(said, MAX_QUOTED_CHARS))
  end
  return reply
end

---Kills the commands that run, and starts no more.
function command.stop()
  is_stopped = true
  for ended in pairs(running) do
    ended:settle(true, "the engine was stopped")
  end
end

return command
