-- The one reader of shell commands. It runs nothing, and what it cannot read is unknown.
local Scene = require("shell.scene")

local shell = {}

local MAX_BYTES = 4 * 1024 * 1024

---@param command string
---@param options ReadingOptions
---@return Reading
function shell.read(command, options)
  local scene = Scene.new(options)
  if #command > MAX_BYTES or command:find("\0", 1, true) then
    scene.reading.unknown = true
  elseif options.dialect == "powershell" then
    scene:attempt(require("shell.powershell").read, command, scene)
  else
    scene:attempt(require("shell.bash").read, command, scene)
  end
  return scene.reading
end

return shell
