-- Finds the running DSH processes that use our DSH home. 0.1.0-rc.8 takes no lock and keeps no log
-- open, so its home is worked out as it does itself, from the variables that it was started with.
-- Of any other process, nothing but the command line is read.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local generations = require("hosts.dsh.generations")
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local hosts = {}

local PACKAGE = "@deepseek-ai/dsh"
local MAX_MANIFEST_BYTES = 1024 * 1024
local INLINE_CODE_OPTIONS = tables.set({ "-e", "--eval", "-p", "--print" })

---@param path string in /proc
---@return string[] words none if the file cannot be read
local function read_words(path)
  local words = {}
  for word in (fs.read(path) or ""):gmatch("([^\0]*)\0") do
    table.insert(words, word)
  end
  return words
end

---@param process string its folder in /proc
---@param script string as its command line gives it
---@return boolean
local function is_dsh_script(process, script)
  -- The name comes first, since an upgrade may have removed the files of a DSH that still runs.
  if filepath.name(script) == "dsh" or script:find(PACKAGE .. "/lib/bin", 1, true) then
    return true
  end
  local base = text.starts_with(script, "/") and "" or process .. "/cwd/"
  local package = (uv.fs_realpath(base .. script) or ""):match("^(.*)/%a+/bin%.[jt]s$")
  local manifest = package and fs.read(package .. "/package.json", MAX_MANIFEST_BYTES)
  local fields = json.decode(manifest or "")
  return type(fields) == "table" and fields.name == PACKAGE
end

---@param process string
---@param command string[]
---@return boolean
local function is_dsh(process, command)
  local program = filepath.name(command[1] or "")
  if not (program:find("^node") or program == "bun") then
    return program == "dsh"
  end
  for index = 2, #command do
    local word = command[index]
    if INLINE_CODE_OPTIONS[word] then
      return false
    elseif not text.starts_with(word, "-") then
      if is_dsh_script(process, word) then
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

---As Node's path.resolve: `..` takes back a name, even that of a link.
---@param cwd string
---@param path string
---@return string
local function resolve(cwd, path)
  if not text.starts_with(path, "/") then
    path = cwd .. "/" .. path
  end
  local names = {}
  for name in filepath.names(path) do
    if name == ".." then
      table.remove(names)
    elseif name ~= "." then
      table.insert(names, name)
    end
  end
  return "/" .. table.concat(names, "/")
end

---@param process string
---@return integer? uid the effective one
local function user_of(process)
  return tonumber((fs.read(process .. "/status") or ""):match("\nUid:%s+%d+%s+(%d+)") or "")
end

---@param process string
---@return string?
local function account_home(process)
  local account = uv.os_get_passwd()
  if account and account.uid == user_of(process) then
    return account.homedir
  end
  return nil
end

---@param process string
---@param command string[]
---@return string? home nil if it cannot be told
local function home_of(process, command)
  local cwd = uv.fs_readlink(process .. "/cwd")
  if not cwd then
    return nil
  end
  local variables = {}
  for _, entry in ipairs(read_words(process .. "/environ")) do
    local name, value = entry:match("^([^=]*)=?(.*)$")
    variables[name] = variables[name] or value
  end
  local home = variables.DSH_HOME or ""
  if text.is_blank(home) then
    -- Node sets such a file's variables after the start, where they cannot be seen.
    if table.concat(command, "\0"):find("\0--env-file", 1, true) then
      return nil
    end
    home = "~/.dsh"
  end
  if home ~= "~" and not text.starts_with(home, "~/") then
    return resolve(cwd, home)
  end
  local user_home = variables.HOME or account_home(process)
  return user_home and resolve(cwd, user_home .. home:sub(2))
end

---@param process string
---@param root table the stat of our sessions folder
---@return string? why it stands in the way
local function conflict(process, root)
  local command = read_words(process .. "/cmdline")
  if not is_dsh(process, command) then
    return nil
  end
  local home = home_of(process, command)
  if home then
    -- Through its own root, so that a container's folders are not taken for ours of the same name.
    local theirs = uv.fs_stat(("%s/root%s/sessions"):format(process, home))
    if theirs and theirs.dev == root.dev and theirs.ino == root.ino then
      return "uses"
    end
  elseif user_of(process) == root.uid and read_words(process .. "/cmdline")[1] then
    return "may use" -- the second look at its command line shows that it has not just ended
  end
  return nil
end

---Throws while a DSH could write to the stored logs.
function hosts.refuse_if_running()
  local root = uv.fs_stat(generations.root())
  if not root then
    return
  end
  failure.check(fs.kind("/proc/self"), "cannot tell whether DSH is running; mount /proc")
  for _, pid in ipairs(fs.list("/proc")) do
    local verb = pid:find("^%d+$") and conflict("/proc/" .. pid, root)
    if verb then
      failure.raise(
        "DSH is running (process %s) and %s %s; stop it, then run `watchkeep repair` again",
        pid,
        verb,
        generations.root()
      )
    end
  end
end

return hosts
