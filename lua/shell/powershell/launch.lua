-- `pwsh -Command …`, from whichever shell.
local names = require("shell.powershell.names")
local powershell = require("shell.powershell")

local SWITCHES = names.set("noprofile nop nologo nol noninteractive noni mta sta")
local WITH_VALUE = names.set("executionpolicy ep ex exec inputformat outputformat windowstyle")

---@param words Argument[]
---@param bare boolean a word that is no option begins the command, rather than naming a file
---@return integer? first word of the command
local function command_start(words, bare)
  local at = 2
  while words[at] do
    local option = (words[at] --[[@as string]]):lower():match("^%-%-?(%a*)$")
    if not option then
      return bare and not (words[at] --[[@as string]]):find("^[-/]") and at or nil
    elseif option ~= "" and ("command"):sub(1, #option) == option then
      return at + 1
    elseif not (SWITCHES[option] or WITH_VALUE[option]) then
      return nil
    end
    at = at + (WITH_VALUE[option] and 2 or 1)
  end
  return nil
end

---@param call ShellCall
---@param bare boolean
local function launch(call, bare)
  local first, words = command_start(call.words, bare), {}
  if not first or call.words[first] == "-" then
    return call:run_unread()
  end
  for at = first, #call.words do
    if not call.words[at] then
      return call:unknown()
    end
    table.insert(words, call.words[at])
  end
  local command = table.concat(words, " ")
  call.scene:spend(#command // 256)
  call.scene:attempt(powershell.read, command, call.scene, call)
end

---@type table<string, Program>
return {
  pwsh = function(call)
    launch(call, false)
  end,
  powershell = function(call)
    launch(call, true)
  end,
}
