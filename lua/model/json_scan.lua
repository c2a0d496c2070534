-- Finds where JSON values end inside other text, which a parser cannot be asked.
local scan = {}

---@param source string
---@param opening integer at the opening quote
---@return integer? closing nil if the string is cut off
function scan.string_end(source, opening)
  local at = source:find('["\\]', opening + 1)
  while at and source:sub(at, at) == "\\" do
    at = source:find('["\\]', at + 2)
  end
  return at
end

---@param source string
---@param opening integer at the opening brace
---@return integer? closing nil if the object is cut off
function scan.object_end(source, opening)
  local depth = 0
  local at = opening ---@type integer?
  while at do
    local mark = source:sub(at, at)
    if mark == '"' then
      at = scan.string_end(source, at)
    else
      depth = depth + (mark == "{" and 1 or -1)
      if depth == 0 then
        return at
      end
    end
    at = at and source:find('[{}"]', at + 1)
  end
  return nil
end

return scan
