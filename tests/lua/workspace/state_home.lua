-- A temporary folder for one test, with the user's state and settings inside it.
local new_folder = dofile("tests/lua/core/folder.lua")
local uv = require("luv")

return function()
  local folder, before = new_folder(), {}
  for name, inner in pairs({ XDG_STATE_HOME = "/state", XDG_CONFIG_HOME = "/config" }) do
    before[name] = os.getenv(name) or ""
    uv.os_setenv(name, folder.path .. inner)
  end
  local remove = folder.remove
  function folder.remove()
    for name, value in pairs(before) do
      uv.os_setenv(name, value)
    end
    remove()
  end
  return folder
end
