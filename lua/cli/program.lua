-- Reads the command line, runs the command and prints its outcome.
local arguments = require("cli.arguments")
local embedded = require("core.embedded")
local failure = require("base.failure")
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")

---@alias Printout { text: string?, styled: boolean?, bytes: string?, data: table?, failed: boolean? }

local EXIT = { success = 0, failure = 1, bug = 1, usage = 2 }

---@param invocation Invocation
---@param argv string[]
---@return Printout
local function run(invocation, argv)
  arguments.parse(invocation, argv)
  if invocation.options.help then
    return { text = require("cli.help")(invocation.command, invocation.path) }
  elseif invocation.options.version then
    return { text = "watchkeep " .. embedded.version }
  end
  arguments.check(invocation)
  return require("cli.terminal")(invocation)
end

---@param argv string[]
---@return integer exit_code
return function(argv)
  ---@type Invocation
  local invocation =
    { command = arguments.program, path = { "watchkeep" }, words = {}, options = {} }
  local ok, outcome = failure.try(run, invocation, argv)
  local code = EXIT[not ok and outcome.kind or outcome.failed and "failure" or "success"]
  if not ok then
    io.stderr:write("watchkeep: ", text.printable(outcome.message), "\n")
    if outcome.kind == "usage" then
      io.stderr:write(("Try `%s --help`.\n"):format(table.concat(invocation.path, " ")))
    end
    -- Parsing may have stopped short of it.
    invocation.options.json = invocation.options.json or tables.set(argv)["--json"]
    outcome = { data = tables.merge(invocation.command.json or {}, { error = outcome.message }) }
  end
  local speaks_json = invocation.command.json or not invocation.command.run
  -- A command that prints as it goes, as `watch` does, ends with no data.
  if invocation.options.json and speaks_json and next(outcome.data or {}) then
    io.stdout:write(json.encode(json.object(outcome.data)), "\n")
  elseif outcome.bytes then
    code = io.stdout:write(outcome.bytes) and code or EXIT.failure
  elseif outcome.text and outcome.text ~= "" then
    local shown = outcome.styled and outcome.text or text.printable(outcome.text)
    io.stdout:write(shown, text.ends_with(shown, "\n") and "" or "\n")
  end
  return io.stdout:flush() and code or EXIT.failure
end
