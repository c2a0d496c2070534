-- Cuts a stream of bytes into lines of a bounded length.
local process = require("core.process")

local lines = {}

-- A line is copied several times on its way to a method and back.
local MEMORY_PER_LINE_BYTE = 10

lines.MAX_BYTES = math.min(256 * 1024 * 1024, process.memory_limit() // MEMORY_PER_LINE_BYTE)

---@param on_line async fun(line: string?) gets nil as soon as a line proves too long
---@return async fun(chunk: string) feed
function lines.splitter(on_line)
  local parts, size, refused = {}, 0, false

  ---@param piece string
  ---@param is_last boolean
  ---@return string? line once it is whole
  local function gather(piece, is_last)
    table.insert(parts, piece)
    if is_last then
      return table.concat(parts)
    end
    return nil
  end

  ---@async
  ---@param piece string
  ---@param is_last boolean
  local function take(piece, is_last)
    size = size + #piece
    local fits, line = false, nil
    if size <= lines.MAX_BYTES then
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

  ---@async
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

return lines
