-- A temporary folder for one test, and a shell that runs in it with no user's git settings.
local uv = require("luv")

local SETUP = [[export HOME=$PWD XDG_CONFIG_HOME=$PWD GIT_CONFIG_NOSYSTEM=1
git() { command git -c user.name=Test -c user.email=test@example.invalid \
  -c init.defaultBranch=main -c protocol.file.allow=always "$@"; }
]]

return function()
  local folder = { path = uv.fs_realpath(uv.fs_mkdtemp(uv.os_tmpdir() .. "/watchkeep-XXXXXX")) }
  function folder.sh(script)
    local shell = assert(io.popen(("cd '%s' && %s{ %s; } 2>&1"):format(folder.path, SETUP, script)))
    local output = shell:read("a")
    assert(shell:close(), output)
    return (output:gsub("\n$", ""))
  end
  function folder.remove()
    assert(os.execute(("rm -rf '%s'"):format(folder.path)))
  end
  return folder
end
