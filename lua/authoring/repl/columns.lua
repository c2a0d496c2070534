local WIDTH = 78

---Names set out in indented columns, in reading order.
---@param names string[]
---@return string
return function(names)
  local widest, rows = 0, {}
  for _, name in ipairs(names) do
    widest = math.max(widest, #name + 2)
  end
  local across = math.max(1, WIDTH // widest)
  for index, name in ipairs(names) do
    local row = (index - 1) // across + 1
    local before = rows[row] or ""
    rows[row] = before .. (" "):rep((index - 1) % across * widest + 2 - #before) .. name
  end
  return table.concat(rows, "\n")
end
