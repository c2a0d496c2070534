-- Finds the running DSH processes that use our DSH home. 0.1.0-rc.8 takes no lock and keeps no log
-- open, so its home is worked out as it does itself, from the variables that it was started with.
-- Of any other process, nothing but the command line is read.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local processes = require("core.processes")
local store = require("hosts.dsh.store")
local system = require("base.system")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local running = {}

local PACKAGE = "@deepseek-ai/dsh"
local DESKTOP_PACKAGE = "@deepseek-ai/dsh-desktop-host"
local MAX_MANIFEST_BYTES = 1024 * 1024
local INLINE_CODE_OPTIONS = tables.set({ "-e", "--eval", "-p", "--print" })
-- The desktop app runs its DSH in a copy of itself, as Node would.
local OTHER_NODES = tables.set({ "bun", "electron", "deepseek harness" })
local ON_WINDOWS = system.name == "windows"
local HOME_VARIABLE = ON_WINDOWS and "USERPROFILE" or "HOME"

---@param pid integer
---@param script string as its command line gives it
---@return boolean
local function is_dsh_script(pid, script)
  if ON_WINDOWS then
    script = filepath.native(script)
  end
  -- The name comes first, since an upgrade may have removed the files of a DSH that still runs.
  if
    filepath.name(script) == "dsh"
    or script:find(PACKAGE .. "/lib/bin", 1, true)
    or script:find(DESKTOP_PACKAGE .. "/lib/", 1, true)
  then
    return true
  end
  if not filepath.is_absolute(script) then
    local cwd = processes.folder(pid)
    if not cwd then
      return false
    end
    script = filepath.resolve(cwd, script)
  end
  local package = (fs.realpath(script) or ""):match("^(.*)/%a+/bin%.[jt]s$")
  local manifest = package and fs.read(package .. "/package.json", MAX_MANIFEST_BYTES)
  local fields = json.decode(manifest or "")
  return type(fields) == "table" and fields.name == PACKAGE
end

---@param pid integer
---@param command string[]
---@return boolean
local function is_dsh(pid, command)
  local program = filepath.name(filepath.native(command[1] or ""))
  if ON_WINDOWS then
    program = program:lower():gsub("%.exe$", "")
  end
  if not (program:find("^node") or OTHER_NODES[program:lower()]) then
    return program == "dsh"
  end
  for index = 2, #command do
    local word = command[index]
    if INLINE_CODE_OPTIONS[word] then
      return false
    elseif not text.starts_with(word, "-") then
      if is_dsh_script(pid, word) then
        return true
      end
      -- After an option this may have been its value, with the script still to come.
      if not command[index - 1]:find("^%-[^=]*$") then
        return false
      end
    end
  end
  return false
end

---@param pid integer
---@return string?
local function account_home(pid)
  local account = uv.os_get_passwd()
  if account and processes.user(pid) == (ON_WINDOWS and 0 or account.uid) then
    return account.homedir
  end
  return nil
end

---@param pid integer
---@param command string[]
---@return string? home nil if it cannot be told
local function home_of(pid, command)
  local cwd = processes.folder(pid)
  if not cwd then
    return nil
  end
  local variables = {}
  for _, entry in ipairs(processes.environment(pid)) do
    local name, value = entry:match("^([^=]*)=?(.*)$")
    name = ON_WINDOWS and name:upper() or name
    variables[name] = variables[name] or value
  end
  -- No program runs on Windows without variables, so they could not be read.
  if ON_WINDOWS and not next(variables) then
    return nil
  end
  local home = variables.DSH_HOME or ""
  if text.is_blank(home) then
    -- Node sets such a file's variables after the start, where they cannot be seen.
    if table.concat(command, "\0"):find("\0--env-file", 1, true) then
      return nil
    end
    home = "~/.dsh"
  end
  if home == "~" or home:find(ON_WINDOWS and "^~[/\\]" or "^~/") then
    local user_home = variables[HOME_VARIABLE] or account_home(pid)
    if not user_home then
      return nil
    end
    home = user_home .. home:sub(2)
  end
  -- As in Node, `..` takes back a name, even that of a link.
  return filepath.normalise(filepath.resolve(cwd, home))
end

---@param pid integer
---@param command string[]
---@param root table the stat of our sessions folder
---@return string? why it stands in the way
local function conflict(pid, command, root)
  if not is_dsh(pid, command) then
    return nil
  end
  local home = home_of(pid, command)
  if home then
    -- Through its own root, so that a container's folders are not taken for ours of the same name.
    local theirs = uv.fs_stat(processes.reach(pid, home .. "/sessions"))
    if theirs and theirs.dev == root.dev and theirs.ino == root.ino then
      return "uses"
    end
  elseif (processes.user(pid) or root.uid) == root.uid and processes.command(pid)[1] then
    return "may use" -- the second look at its command line shows that it has not just ended
  end
  return nil
end

---Throws while a DSH could write to the stored logs.
function running.refuse_if_any()
  local root = uv.fs_stat(store.root())
  if not root then
    return
  end
  local listed, remedy = processes.list()
  if not listed then
    return failure.raise("cannot tell whether DSH is running; %s", remedy)
  end
  for _, process in ipairs(listed) do
    local verb = conflict(process.pid, process.command, root)
    if verb then
      failure.raise(
        "DSH is running (process %s) and %s %s; stop it, then run `watchkeep repair` again",
        process.pid,
        verb,
        store.root()
      )
    end
  end
end

return running
