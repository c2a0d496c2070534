-- Binary search.

---The largest count up to `most` for which `holds` is true, as it is for all below.
---@param most integer
---@param holds fun(count: integer): boolean
---@return integer
return function(most, holds)
  local least = 0
  while least < most do
    local middle = (least + most + 1) // 2
    if holds(middle) then
      least = middle
    else
      most = middle - 1
    end
  end
  return least
end
