-- A model can nest a call's arguments at will. What lies too deep for a job is left out.
local MAX_DEPTH = 50 -- a job takes 64 levels, and an entry is sent inside a few

---@param value table is changed in place
---@param levels? integer
local function limit_depth(value, levels)
  levels = levels or MAX_DEPTH
  for key, member in pairs(value) do
    if type(member) == "table" and levels == 1 then
      value[key] = nil
    elseif type(member) == "table" then
      limit_depth(member, levels - 1)
    end
  end
end

return limit_depth
