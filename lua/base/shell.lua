-- Commands that a message suggests, for the shell that a person would paste them into: PowerShell
-- on Windows, else a POSIX one.
local system = require("base.system")

local shell = {}

local WINDOWS = system.name == "windows"

---What gives a person back their files.
shell.ACCESS_TOOLS = WINDOWS and "takeown, icacls and attrib" or "chown and chmod"

---A repository may have chosen the word, so nothing in it may run.
---@param word string
---@return string
function shell.word(word)
  if word:find("^[%w._/-]+$") then
    return word
  elseif WINDOWS then
    -- PowerShell takes the curly single quotes, U+2018 to U+201B, for straight ones.
    return "'" .. word:gsub("'", "''"):gsub("\xE2\x80[\x98-\x9B]", "%0%0") .. "'"
  end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

return shell
