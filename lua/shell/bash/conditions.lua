-- `test`, `[` and `[[`. A branch that is sure not to run destroys nothing: `[ -f .env ] || cp x .env`.
local conditions = {}

local KINDS = { ["-f"] = "file", ["-d"] = "directory" }

---@param call ShellCall
---@param operator Argument
---@param operand string
---@return boolean?
local function unary(call, operator, operand)
  if operator == "-n" or operator == "-z" then
    return (operand == "") == (operator == "-z")
  elseif operator == "-e" or KINDS[operator] then
    return call:exists(operand, KINDS[operator])
  end
  return nil
end

---@param left string
---@param operator Argument
---@param right string
---@return boolean?
local function binary(left, operator, right)
  local compares = operator == "=" or operator == "==" or operator == "!="
  if not compares or right:find("[*?[(\\]") then -- `[[` takes it for a pattern
    return nil
  end
  return (left == right) ~= (operator == "!=")
end

---@param call ShellCall
---@param words Argument[] one test, which a "!" may come before
---@param before ShellState
---@return ShellState? passed, ShellState? failed
function conditions.decide(call, words, before)
  local negated = words[1] == "!" and #words > 2
  local first = negated and 2 or 1
  local left, right, holds = words[first], words[#words], nil
  if left and right and #words == first + 1 then
    holds = unary(call, left, right)
  elseif left and right and #words == first + 2 then
    holds = binary(left, words[first + 1], right)
  end
  if holds == nil then
    return before, before
  elseif holds == negated then
    return nil, before
  end
  return before, nil
end

return conditions
