-- What a model that has read a file can do without in its unified hunks.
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

---Whether each hunk changes nothing but white space and semicolons.
---@param unified string
---@return boolean
function hunks.only_reformat(unified)
  local old, new = {}, {}
  for _, line in ipairs(text.lines(unified .. "@@")) do
    local sign, bare = line:sub(1, 1), line:sub(2):gsub("[%s;]+", "")
    if sign == "@" then
      if table.concat(old) ~= table.concat(new) then
        return false
      end
      old, new = {}, {}
    end
    old[#old + 1] = (sign == " " or sign == "-") and bare or nil
    new[#new + 1] = (sign == " " or sign == "+") and bare or nil
  end
  return true
end

return hunks
