-- Runs an operation for a person at a terminal.
local arguments = require("cli.arguments")
local checkout = require("place.checkout")
local failure = require("base.failure")
local filepath = require("base.filepath")
local log = require("base.log")
local operations = require("operation")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local STDIN, STDOUT, STDERR = 0, 1, 2
-- With wrapping off, since a line that has wrapped cannot be drawn over.
local REDRAW = "\r\27[K\27[?7l%s\27[?7h"

---@param fd integer
---@return boolean
local function obeys_escapes(fd)
  return uv.guess_handle(fd) == "tty" and os.getenv("TERM") ~= "dumb"
end

---Takes the place of the line shown before, on standard error. "" clears it.
---@param line string
local function show_progress(line)
  if obeys_escapes(STDERR) then
    io.stderr:write(REDRAW:format(text.printable(line)))
  end
end

---@param said string
local function show(said)
  io.stdout:write(text.printable(said)):flush()
end

---@param question string
---@return boolean agreed
local function confirm(question)
  show(question .. " [y/N] ")
  local reply = text.trim(io.stdin:read("l") or ""):lower()
  return reply == "y" or reply == "yes"
end

---@param max_bytes integer
---@return string piped empty if standard input is a terminal
local function read_input(max_bytes)
  return uv.guess_handle(STDIN) ~= "tty" and io.stdin:read(max_bytes) or ""
end

---The project is opened on first use: `serve` has none of its own.
---@param invocation Invocation
---@return Call
local function call_for(invocation)
  local given = invocation.options.project --[[@as string?]]
  local root = given and checkout.real_folder(filepath.from_argument(given))
  local call =
    { by_person = true, view = "json", progress = show_progress, read_input = read_input }
  call.named_root = root
  if not invocation.options.json then
    call.view, call.show = "terminal", show
    call.confirm = uv.guess_handle(STDIN) == "tty" and confirm or nil
    local wants_colour = obeys_escapes(STDOUT) and (os.getenv("NO_COLOR") or "") == ""
    call.styled = invocation.command.colours and wants_colour
  end
  return setmetatable(call, {
    __index = function(_, key)
      if key == "project" then
        call.project =
          require("project").open(root or checkout.root_of(failure.check(filepath.cwd())))
      end
      return rawget(call, key)
    end,
  })
end

---@param invocation Invocation
---@return Printout
return function(invocation)
  log.redact_with("redact.secrets")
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
