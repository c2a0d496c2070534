-- Lines in from standard input and out to standard output.
local async = require("base.async")
local uv = require("luv")

local stdio = {}

stdio.MAX_LINE_BYTES = 256 * 1024 * 1024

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

---@param on_line fun(line: string?) gets nil in place of a line that was too long
---@return fun(chunk: string) feed
local function line_splitter(on_line)
  local parts, size = {}, 0
  return function(chunk)
    local from = 1
    while from <= #chunk do
      local newline = chunk:find("\n", from, true)
      local last = (newline or #chunk + 1) - 1
      size = size + last - from + 1
      if size > stdio.MAX_LINE_BYTES then
        parts = {}
      else
        parts[#parts + 1] = chunk:sub(from, last)
      end
      if newline then
        local line = size <= stdio.MAX_LINE_BYTES and table.concat(parts) or nil
        parts, size = {}, 0
        on_line(line)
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
