-- A Unix socket that only its owner can reach, and that one engine at a time listens on.
local async = require("base.async")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local user = require("place.user")
local uv = require("luv")

local socket = {}

local MAX_PATH_BYTES = 103 -- Linux takes 107 and macOS 103, and libuv cuts a longer path short
local BACKLOG = 512
local OWNER_ONLY = tonumber("600", 8)
local OPEN_TO_OTHERS = tonumber("077", 8)

---@param given string
---@return string path
function socket.address(given)
  return filepath.normalise(filepath.absolute(given))
end

---It depends on the state folder alone, so that a client finds it whatever its other variables say.
---@param name string
---@return string path
function socket.default_address(name)
  local path = ("%s/socket/%s.sock"):format(user.state_dir(), name)
  if #path <= MAX_PATH_BYTES then
    return path
  end
  return ("/tmp/watchkeep-%s/%s.sock"):format(digest.sha256(path):sub(1, 16), name)
end

---@param stat table of a folder, from `fs_lstat`
---@return boolean
local function is_private(stat)
  return stat.type == "directory" and stat.uid == uv.getuid() and stat.mode & OPEN_TO_OTHERS == 0
end

---A folder that is there already is never changed: it may serve other ends.
---@param folder string
local function require_private_folder(folder)
  if not uv.fs_lstat(folder) then
    failure.check(require("base.fs").make_folder(folder, { private = true }))
  end
  if not is_private(failure.check(uv.fs_lstat(folder))) then
    failure.raise(
      "%s must be a folder of yours with mode 700, and not a link; name a socket in a new folder",
      folder
    )
  end
end

---@async
---@param path string
---@return table? pipe
---@return string? code
local function dial(path)
  local pipe = assert(uv.new_pipe())
  local problem = async.await(function(resume)
    pipe:connect(path, resume)
  end)
  if problem then
    pipe:close()
    return nil, problem
  end
  return pipe
end

---Throws if somebody else could be listening there.
---@async
---@param path string
---@return table? pipe nil if nobody takes the connection
function socket.connect(path)
  local folder = filepath.parent(path)
  local stat = uv.fs_lstat(folder)
  if not stat then
    return nil
  elseif not is_private(stat) then
    failure.raise("%s must be a folder of yours with mode 700, and not a link; remove it", folder)
  end
  return (dial(path))
end

---Throws unless the path is free, or holds a socket that nobody listens on any more.
---@async
---@param path string
local function require_unused(path)
  local stat = uv.fs_lstat(path)
  if not stat then
    return
  elseif stat.type ~= "socket" then
    failure.raise("%s is not a socket; move it away, or name another path", path)
  end
  local probe, problem = dial(path)
  if probe then
    probe:close()
  end
  if problem ~= "ECONNREFUSED" then
    failure.raise("another program is serving on %s; stop it, or name another path", path)
  end
end

---@async
---@param path string absolute and normalised
---@param on_connection fun(pipe: table)
---@return fun() stop takes no more connections, and removes the socket
---@return FileHandle lock to close, if another engine is to listen before this one has ended
function socket.listen(path, on_connection)
  local fs, handle = require("base.fs"), require("base.handle") -- a hook only connects
  local folder = filepath.parent(path)
  -- It is made under another name, so that it is owner-only and listening when it appears.
  local draft = ("%s/.%d"):format(folder, uv.os_getpid())
  if math.max(#path, #draft) > MAX_PATH_BYTES then
    failure.raise("%s is too long for a socket; name a shorter path", path)
  end
  require_private_folder(folder)
  -- The lock is held until this process ends. Its file stays, since two engines could otherwise
  -- each lock a file of that name.
  local when_held = ("another engine is serving on %s; connect to it, or stop it first"):format(
    path
  )
  local lock = handle.open(path .. ".lock", "a+")
  lock:lock(when_held)
  require_unused(path)

  local listener = assert(uv.new_pipe())
  failure.check(listener:bind(draft))
  failure.check(uv.fs_chmod(draft, OWNER_ONLY))
  failure.check(listener:listen(BACKLOG, function()
    local pipe = assert(uv.new_pipe())
    if listener:accept(pipe) then
      on_connection(pipe)
    else
      pipe:close()
    end
  end))
  failure.check(uv.fs_rename(draft, path))
  local stamp = fs.stamp(path)
  local function stop()
    if fs.stamp(path) == stamp then
      fs.remove(path)
    end
    listener:close()
  end
  return stop, lock
end

return socket
