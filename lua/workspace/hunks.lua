-- Unified hunks without what a model that has read the file can do without.
local text = require("base.text")

local hunks = {}

---@param range string of a hunk's header, such as "7,3" or "7"
---@param fewer integer lines taken from its end
---@return string
local function shortened(range, fewer)
  local first, count = range:match("^(%d+),?(%d*)$")
  local left = (tonumber(count) or 1) - fewer
  if fewer == 0 then
    return range
  elseif left == 0 then -- an empty range is named by the line before it
    return ("%d,0"):format(tonumber(first) - 1)
  end
  return left == 1 and first or ("%s,%d"):format(first, left)
end

---Drops the heading after each header, and the unchanged lines at the end of each hunk.
---@param unified string
---@return string
function hunks.trimmed(unified)
  local lines, kept = text.lines(unified), {}
  local first = 1
  while first <= #lines do
    local after, last, trailing = first + 1, first, 0
    while lines[after] and not text.starts_with(lines[after], "@@") do
      if text.starts_with(lines[after], " ") then
        trailing = trailing + 1
      elseif trailing == 0 or not text.starts_with(lines[after], "\\") then
        last, trailing = after, 0
      end
      after = after + 1
    end
    local old, new = lines[first]:match("^@@ %-(%S+) %+(%S+) @@")
    kept[#kept + 1] = ("@@ -%s +%s @@"):format(shortened(old, trailing), shortened(new, trailing))
    table.move(lines, first + 1, last, #kept + 1, kept)
    first = after
  end
  return table.concat(kept, "\n")
end

return hunks
