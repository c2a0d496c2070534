-- What a terminal can do for an operation, besides printing its outcome.
local text = require("base.text")
local uv = require("luv")

local terminal = {}

local STDIN, STDOUT, STDERR = 0, 1, 2
-- With wrapping off, since a line that has wrapped cannot be drawn over.
local REDRAW = "\r\27[K\27[?7l%s\27[?7h"

---@param fd integer
---@return boolean
local function obeys_escapes(fd)
  return uv.guess_handle(fd) == "tty" and os.getenv("TERM") ~= "dumb"
end

---@return boolean
function terminal.wants_colour()
  return obeys_escapes(STDOUT) and (os.getenv("NO_COLOR") or "") == ""
end

---Takes the place of the line shown before, on standard error. "" clears it.
---@param line string
function terminal.show_progress(line)
  if obeys_escapes(STDERR) then
    io.stderr:write(REDRAW:format(text.printable(line)))
  end
end

---@param said string
function terminal.show(said)
  io.stdout:write(text.printable(said)):flush()
end

---@return boolean
function terminal.can_ask()
  return uv.guess_handle(STDIN) == "tty"
end

---@param question string
---@return boolean agreed
function terminal.confirm(question)
  terminal.show(question .. " [y/N] ")
  local reply = text.trim(io.stdin:read("l") or ""):lower()
  return reply == "y" or reply == "yes"
end

---@param max_bytes integer
---@return string piped empty if standard input is a terminal
function terminal.read_input(max_bytes)
  return not terminal.can_ask() and io.stdin:read(max_bytes) or ""
end

return terminal
