-- What `serve --socket` listens on under Windows: a named pipe, with one engine at a time.
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local pipes = require("core.named_pipe")
local user = require("place.user")
local uv = require("luv")

local named_pipe = {}

local PREFIX = [[\\.\pipe\]]
-- Windows has no signal that one program can send another. Opening this pipe stands for SIGTERM.
local STOP_SUFFIX = "-stop"
local MAX_NAME_BYTES = 256 - #STOP_SUFFIX

---@param name string of a file or a pipe, in which case does not count
---@return string
local function key_of(name)
  return digest.sha256(name:lower()):sub(1, 16)
end

---A pipe is not a file, so any other path only stands for a pipe's name.
---@param given string
---@return string name
function named_pipe.address(given)
  local own_name = given:match("^[\\/][\\/][.?][\\/][Pp][Ii][Pp][Ee][\\/](.+)$")
  if own_name then
    return PREFIX .. own_name
  end
  return PREFIX .. "watchkeep-" .. key_of(filepath.normalise(filepath.absolute(given)))
end

---@param name string
---@return string address which depends on the state folder alone
function named_pipe.default_address(name)
  return named_pipe.address(("%s/socket/%s.sock"):format(user.state_dir(), name))
end

---@param fd integer
---@return table? pipe
local function pipe_of(fd)
  local pipe = assert(uv.new_pipe())
  if pipe:open(fd) then
    return pipe
  end
  pipe:close()
  uv.fs_close(fd)
  return nil
end

---Throws if the pipe is somebody else's.
---@param name string
---@return table? pipe nil if nobody takes the connection
function named_pipe.connect(name)
  local fd, _, code = pipes.connect(name)
  if code == "EACCES" then
    failure.raise("%s belongs to another account; end the program that made it", name)
  end
  return fd and pipe_of(fd)
end

---@param name string
---@param on_connection fun(pipe: table)
---@return fun() stop
local function accept_on(name, on_connection)
  local stop, message, code = pipes.listen(name, function(fd)
    local pipe = pipe_of(fd)
    if pipe then
      on_connection(pipe)
    end
  end)
  if code == "EADDRINUSE" then
    failure.raise("another program is serving on %s; stop it, or name another path", name)
  end
  return failure.check(stop, message)
end

---@param name string
---@param on_connection fun(pipe: table)
---@param on_stop_request? fun()
---@return fun() stop takes no more connections
---@return FileHandle lock to close, if another engine is to listen before this one has ended
function named_pipe.listen(name, on_connection, on_stop_request)
  local fs, handle = require("base.fs"), require("base.handle") -- a hook only connects
  if #name > MAX_NAME_BYTES then
    failure.raise("%s is too long for a pipe; name a shorter one", name)
  end
  -- The lock is held until this process ends, which is after it has let go of the name.
  local folder = user.state_dir() .. "/socket"
  failure.check(fs.make_folder(folder, { private = true }))
  local when_held = ("another engine is serving on %s; connect to it, or stop it first"):format(
    name
  )
  local lock = handle.open(("%s/%s.lock"):format(folder, key_of(name)), "a+")
  lock:lock(when_held)

  local stop_serving = accept_on(name, on_connection)
  if on_stop_request then
    -- Whoever asks is never hung up on, and so can tell when this process has ended.
    accept_on(name .. STOP_SUFFIX, on_stop_request)
  end
  return stop_serving, lock
end

return named_pipe
