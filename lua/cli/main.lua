-- The program: reads the command line, runs the command and prints its outcome.
local arguments = require("cli.arguments")
local checkout = require("place.checkout")
local embedded = require("core.embedded")
local failure = require("base.failure")
local json = require("base.json")
local log = require("base.log")
local projects = require("project")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local EXIT = { success = 0, failure = 1, bug = 1, usage = 2 }

---The project is opened on first use: `serve` has none of its own.
---@param invocation Invocation
---@return Call
local function call_for(invocation)
  local given = invocation.options.project --[[@as string?]]
  local root = given and checkout.real_folder(given)
  return setmetatable({ words = invocation.words, options = invocation.options }, {
    __index = function(call, key)
      if key == "project" then
        call.project = projects.open(root or checkout.root_of(failure.check(uv.cwd())))
      end
      return rawget(call, key)
    end,
  })
end

---@param invocation Invocation
---@param argv string[]
---@return Outcome
local function run(invocation, argv)
  arguments.parse(invocation, argv)
  if invocation.options.help then
    return { text = require("cli.help")(invocation.command, invocation.path) }
  elseif invocation.options.version then
    return { text = "watchkeep " .. embedded.version }
  end
  arguments.check(invocation)
  return invocation.command.run(call_for(invocation)) or {}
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
  if invocation.options.json and speaks_json and outcome.data then
    io.stdout:write(json.encode(json.object(outcome.data)), "\n")
  elseif outcome.text and outcome.text ~= "" then
    local shown = outcome.styled and outcome.text or text.printable(outcome.text)
    io.stdout:write(shown, text.ends_with(shown, "\n") and "" or "\n")
  end
  return io.stdout:flush() and code or EXIT.failure
end
