-- Cuts a stream of bytes into lines of a bounded length.
local lines = {}

---@param max_bytes integer
---@param on_line async fun(line: string?) gets nil as soon as a line proves too long
---@return async fun(chunk: string) feed
function lines.splitter(max_bytes, on_line)
  local parts, size, refused = {}, 0, false

  ---@async
  ---@param piece string
  ---@param is_last boolean
  local function take(piece, is_last)
    table.insert(parts, piece)
    size = size + #piece
    local fits, line = size <= max_bytes, nil
    if fits and is_last then
      fits, line = pcall(table.concat, parts) -- memory can run out below the limit too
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
