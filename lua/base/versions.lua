-- The order of Watchkeep's releases.
local versions = {}

---@param version string such as 1.2.0, or 1.2.0-rc.1, which comes before it
---@return integer[] rank
local function rank_of(version)
  local rank = {}
  local release, preview = version:match("^([%d.]*)(.*)$")
  for digits in release:gmatch("%d+") do
    table.insert(rank, tonumber(digits))
  end
  table.insert(rank, preview:find("^%-") and tonumber(preview:match("%d+") or 0) or math.maxinteger)
  return rank
end

---@param version string
---@param other string
---@return boolean
function versions.is_older(version, other)
  local theirs = rank_of(other)
  for index, ours in ipairs(rank_of(version)) do
    if theirs[index] ~= ours then
      return (theirs[index] or 0) > ours
    end
  end
  return false
end

return versions
