-- The line by which a host's shell runs `watchkeep hook`.
local filepath = require("base.filepath")
local shell = require("base.shell")
local system = require("base.system")

local command_line = {}

local WINDOWS = system.name == "windows"

---Whether every shell takes this path as it is: sh, fish, Git Bash, PowerShell and cmd.
---@param program string
---@return boolean
function command_line.is_plain(program)
  return program:find("^[%w._/:-]+$") ~= nil
end

---For a POSIX shell, or on Windows for PowerShell, which would only print a quoted path.
---@param program string
---@param host string
---@return string
function command_line.of(program, host)
  if not command_line.is_plain(program) then
    program = (WINDOWS and "& " or "") .. shell.word(program)
  end
  return ("%s hook %s"):format(program, host)
end

---@param program any
---@return boolean
function command_line.is_watchkeep(program)
  local name = type(program) == "string" and filepath.name(filepath.with_slashes(program))
  return name == "watchkeep" or name == "watchkeep.exe"
end

---@param word string
---@return string? text nil if it is more than one word
local function unquote(word)
  local inner = word:match("^'(.*)'$")
  if not inner then
    return word:match('^"([^"]*)"$') or word:match("^[^%s;&|]+$")
  end
  inner = inner:gsub(WINDOWS and "''" or [['\'']], "'")
  if WINDOWS then
    inner = inner:gsub("(\xE2\x80[\x98-\x9B])\xE2\x80[\x98-\x9B]", "%1")
  end
  return (shell.word(inner) == word or not inner:find("'")) and inner or nil
end

---@param line string
---@param host string
---@return string? program if the line runs Watchkeep's hook and does nothing else
function command_line.program_in(line, host)
  local word = line:gsub("^& ", ""):match("^(.*) hook " .. host .. "$")
  local program = word and unquote(word)
  return command_line.is_watchkeep(program) and program or nil
end

---Also true of a line that a person has wrapped, as with a variable or a redirection.
---@param line string
---@param host string
---@return boolean
function command_line.mentions_hook(line, host)
  return line:find("watchkeep[.ex'\"]* +hook +" .. host .. "%f[%W]") ~= nil
end

return command_line
