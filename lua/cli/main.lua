-- The program: reads the command line, runs the command and prints its outcome.
local arguments = require("cli.arguments")
local checkout = require("place.checkout")
local embedded = require("core.embedded")
local failure = require("base.failure")
local json = require("base.json")
local log = require("base.log")
local operations = require("operation")
local tables = require("base.tables")
local terminal = require("cli.terminal")
local text = require("base.text")
local uv = require("luv")

---@alias Printout { text: string?, styled: boolean?, data: table?, failed: boolean? }

local EXIT = { success = 0, failure = 1, bug = 1, usage = 2 }

---The project is opened on first use: `serve` has none of its own.
---@param invocation Invocation
---@return Call
local function call_for(invocation)
  local given = invocation.options.project --[[@as string?]]
  local root = given and checkout.real_folder(given)
  local call = { by_person = true, progress = terminal.show_progress }
  call.read_input = terminal.read_input
  if invocation.options.json then
    call.view = "json"
  else
    call.view, call.show = "terminal", terminal.show
    call.confirm = terminal.can_ask() and terminal.confirm or nil
    call.styled = invocation.command.colours and terminal.wants_colour()
  end
  return setmetatable(call, {
    __index = function(_, key)
      if key == "project" then
        call.project = require("project").open(root or checkout.root_of(failure.check(uv.cwd())))
      end
      return rawget(call, key)
    end,
  })
end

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
  local command, call = invocation.command, call_for(invocation)
  if command.patient then
    require("script.worker").be_patient()
  end
  local outcome = operations.perform(command, arguments.named(invocation), call)
  local said, complaints = operations.describe(command, outcome, call)
  for _, complaint in ipairs(complaints or {}) do
    io.stderr:write(text.printable(complaint), "\n")
  end
  if command.stores_text then
    require("redact").warn_if_blocked(call.project)
  end
  return tables.merge(outcome, { text = said, styled = call.styled })
end

---@param invocation Invocation
---@param problem Failure
local function complain(invocation, problem)
  io.stderr:write("watchkeep: ", text.printable(problem.message), "\n")
  if problem.kind == "usage" then
    io.stderr:write(("Try `%s --help`.\n"):format(table.concat(invocation.path, " ")))
  end
end

---@param argv string[]
---@return integer exit_code
return function(argv)
  log.redact_with("redact.secrets")
  ---@type Invocation
  local invocation =
    { command = arguments.program, path = { "watchkeep" }, words = {}, options = {} }
  local ok, outcome = failure.try(run, invocation, argv)
  local code = EXIT[not ok and outcome.kind or outcome.failed and "failure" or "success"]
  if not ok then
    complain(invocation, outcome)
    -- Parsing may have stopped short of it.
    invocation.options.json = invocation.options.json or tables.set(argv)["--json"]
    outcome = { data = tables.merge(invocation.command.json or {}, { error = outcome.message }) }
  end
  local speaks_json = invocation.command.json or not invocation.command.run
  -- A command that prints as it goes, as `watch` does, ends with no data.
  if invocation.options.json and speaks_json and next(outcome.data or {}) then
    io.stdout:write(json.encode(json.object(outcome.data)), "\n")
  elseif outcome.text and outcome.text ~= "" then
    local shown = outcome.styled and outcome.text or text.printable(outcome.text)
    io.stdout:write(shown, text.ends_with(shown, "\n") and "" or "\n")
  end
  return io.stdout:flush() and code or EXIT.failure
end
