-- What commands do only when a person is looking.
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

---@return boolean
function terminal.can_ask()
  return uv.guess_handle(STDIN) == "tty"
end

---@param question string
---@return boolean agreed
function terminal.confirm(question)
  io.stdout:write(text.printable(question), " [y/N] "):flush()
  local reply = text.trim(io.stdin:read("l") or ""):lower()
  return reply == "y" or reply == "yes"
end

return terminal
