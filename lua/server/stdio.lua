-- Lines in from standard input and out to standard output.
local async = require("base.async")
local process = require("core.process")
local uv = require("luv")

local stdio = {}

-- A line is copied several times on its way to a method and back.
local MEMORY_PER_LINE_BYTE = 10

stdio.MAX_LINE_BYTES = math.min(256 * 1024 * 1024, process.memory_limit() // MEMORY_PER_LINE_BYTE)

---Files and terminals cannot join the event loop as pipes do.
---@param fd integer
---@return table? pipe
local function open_pipe(fd)
  if uv.guess_handle(fd) ~= "pipe" then
    return nil
  end
  local pipe = assert(uv.new_pipe())
  pipe:open(fd)
  return pipe
end

---@param on_line fun(line: string?) gets nil as soon as a line proves too long
---@return fun(chunk: string) feed
local function line_splitter(on_line)
  local parts, size, refused = {}, 0, false

  ---@param piece string
  ---@param is_last boolean
  ---@return string? line once it is whole
  local function gather(piece, is_last)
    parts[#parts + 1] = piece
    return is_last and table.concat(parts) or nil
  end

  ---@param piece string
  ---@param is_last boolean
  local function take(piece, is_last)
    size = size + #piece
    local fits, line = false, nil
    if size <= stdio.MAX_LINE_BYTES then
      -- Memory can run out below the limit too.
      fits, line = pcall(gather, piece, is_last)
    end
    if not fits then
      parts, refused = {}, true
      collectgarbage()
      on_line(nil)
    elseif line then
      parts = {}
      on_line(line)
    end
  end

  return function(chunk)
    local from = 1
    while from <= #chunk do
      local newline = chunk:find("\n", from, true)
      local last = (newline or #chunk + 1) - 1
      if not refused then
        take(chunk:sub(from, last), newline ~= nil)
      end
      if newline then
        size, refused = 0, false
      end
      from = last + 2
    end
  end
end

---Returns at the end of input.
---@async
---@param on_line fun(line: string?) gets nil in place of a line that was too long
function stdio.read_lines(on_line)
  local feed, pipe = line_splitter(on_line), open_pipe(0)
  async.await(function(finish)
    ---@param chunk string?
    local function on_read(_, chunk)
      if not chunk or chunk == "" then
        return finish()
      end
      if not pipe then
        uv.fs_read(0, 65536, -1, on_read)
      end
      feed(chunk)
    end
    if pipe then
      pipe:read_start(on_read)
    else
      uv.fs_read(0, 65536, -1, on_read)
    end
  end)
  feed("\n")
end

---@class LineWriter
---@field write fun(line: string)
---@field drain async fun() waits until all is written

---@return LineWriter
function stdio.writer()
  local pipe = open_pipe(1)
  return {
    write = function(line)
      if pipe then
        pipe:write({ line, "\n" })
      else
        io.stdout:write(line, "\n"):flush()
      end
    end,
    ---@async
    drain = function()
      async.await(function(resume)
        if not (pipe and pipe:write("", resume)) then
          resume()
        end
      end)
    end,
  }
end

return stdio
