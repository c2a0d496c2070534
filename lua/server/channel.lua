-- The bytes of one connection, in and out: a socket, or standard input and output.
local async = require("base.async")
local standard = require("core.standard")
local uv = require("luv")

---@class Channel
---@field private input? table a pipe; without one, standard input is of another kind
---@field private output table a pipe, or an Outlet
---@field private queued_writes integer
---@field private on_drained? fun() set while `drain` waits
---@field private on_chunk? fun(chunk: string?) set while `read` waits
---@field private is_reading? boolean
---@field private has_ended? boolean
local Channel = {}
Channel.__index = Channel

---Files and terminals cannot join the event loop as pipes do. Nor can all that Windows calls a pipe.
---@param fd integer
---@return table? pipe
local function open_pipe(fd)
  if uv.guess_handle(fd) ~= "pipe" then
    return nil
  end
  local pipe = assert(uv.new_pipe())
  if not pipe:open(fd) then
    pipe:close()
    return nil
  end
  return pipe
end

---@return Channel
function Channel.standard()
  local output = open_pipe(1) or require("server.outlet").new()
  return setmetatable({ input = open_pipe(0), output = output, queued_writes = 0 }, Channel)
end

---For reading alone.
---@return Channel
function Channel.standard_input()
  return setmetatable({ input = open_pipe(0), queued_writes = 0 }, Channel)
end

---@param pipe table a connection
---@return Channel
function Channel.of_socket(pipe)
  return setmetatable({ input = pipe, output = pipe, queued_writes = 0 }, Channel)
end

---Reading stops whenever nobody waits for more, so that the kernel holds back a client that is ahead.
---@private
---@param chunk string?
function Channel:deliver(chunk)
  local on_chunk = self.on_chunk
  self.on_chunk = nil
  if on_chunk then
    on_chunk(chunk)
  end
  if self.is_reading and not self.on_chunk then
    self.is_reading = false
    self.input:read_stop()
  end
end

---@private
function Channel:ask_for_chunk()
  ---@param chunk string?
  local function on_read(_, chunk)
    self:deliver(chunk)
  end
  if not self.input then
    standard.read(function(chunk)
      self:deliver(chunk)
    end)
  elseif self.input:read_start(on_read) then
    self.is_reading = true
  else
    self:deliver(nil)
  end
end

---@async
---@return string? chunk nil at the end of input
function Channel:read()
  if self.has_ended then
    return nil
  end
  local chunk = async.await(function(resume)
    self.on_chunk = resume
    if not self.is_reading then
      self:ask_for_chunk()
    end
  end)
  if chunk == "" then
    return nil
  end
  return chunk
end

---Takes no more input. Answers can still be written.
function Channel:end_input()
  self.has_ended = true
  self:deliver(nil)
end

---A line for a client that has gone is dropped.
---@param line string
function Channel:write(line)
  -- Most lines fit at once, and a queued write would cost another turn of the loop.
  local sent = self.output:try_write({ line, "\n" }) or 0
  if sent > #line then
    return
  end
  local is_queued = self.output:write({ line:sub(sent + 1), "\n" }, function()
    self.queued_writes = self.queued_writes - 1
    local on_drained = self.on_drained
    if on_drained and self.queued_writes == 0 then
      self.on_drained = nil
      on_drained()
    end
  end)
  if is_queued then
    self.queued_writes = self.queued_writes + 1
  end
end

---@return integer bytes written, but not yet taken by the other end
function Channel:unsent_bytes()
  return self.output:get_write_queue_size()
end

---Waits until all is written, or never can be.
---@async
function Channel:drain()
  if self.queued_writes > 0 then
    async.await(function(resume)
      self.on_drained = resume
    end)
  end
end

---Closes a socket, and drops what is unsent.
function Channel:close()
  self:end_input()
  if not self.output:is_closing() then
    self.output:close()
  end
end

return Channel
