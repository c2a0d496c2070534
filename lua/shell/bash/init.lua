-- Reads the command lines of bash and other POSIX shells.
local Call = require("shell.call")
local flow = require("shell.bash.flow")
local state = require("shell.bash.state")
local syntax = require("shell.bash.syntax")
local system = require("base.system")
local tables = require("base.tables")

local bash = {}

---@param context ShellContext
---@param text string
---@param before ShellState
---@return ShellState? passed, ShellState? failed
function bash.run_text(context, text, before)
  if system.name == "windows" then
    text = text:gsub("\r\n", "\n") -- as Git Bash does; elsewhere a carriage return is part of a word
  end
  context.scene:spend(#text // 1024)
  local source, chains = { scene = context.scene, text = text, at = 1, pending = {} }, {}
  context.scene:parse(function()
    for line in syntax.next_line, source do
      tables.extend(chains, line)
    end
  end)
  return flow.list(context, chains, before)
end

---The script of `bash -c`.
---@param call ShellCall
---@param script string
---@param arguments Argument[]?
---@param errexit? boolean
---@return boolean succeeds for sure
function bash.run_script(call, script, arguments, errexit)
  local context = {
    scene = call.scene,
    shell = { jumps = 0 },
    output = call.output,
    conditional = call.conditional,
    background = call.background,
  }
  local variables =
    state.with(call.variables or { HOME = call.scene.options.home }, "PWD", call.cwd)
  local start = {
    cwd = call.cwd,
    variables = variables,
    arrays = {},
    functions = {},
    arguments = arguments,
    errexit = errexit or nil,
  }
  local _, failed = bash.run_text(context, script, start)
  return not failed and context.shell.jumps == 0 and not call.scene.reading.unknown
end

---@param command string
---@param scene Scene
function bash.read(command, scene)
  bash.run_script(Call.new(scene, { cwd = scene.options.cwd, output = "whole" }), command)
end

return bash
