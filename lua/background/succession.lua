-- When the background engine gives way to another binary. Versions only rise and a file is replaced
-- only once, so two installed copies cannot take turns.
local embedded = require("core.embedded")
local fs = require("base.fs")

local succession = {}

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
---@return boolean
local function is_newer(version)
  if version == embedded.version then
    return false
  end
  local theirs = rank_of(version)
  for index, ours in ipairs(rank_of(embedded.version)) do
    if theirs[index] ~= ours then
      return (theirs[index] or 0) > ours
    end
  end
  return false
end

---@param engine BackgroundRecord this one's
---@param greeting Greeting a hook's
---@return string? program that should take over
function succession.find(engine, greeting)
  if
    is_newer(greeting.version --[[@as string]])
  then
    return greeting.program
  end
  local stamp = fs.stamp(engine.program)
  if stamp ~= engine.stamp and stamp then
    return engine.program
  elseif not stamp and greeting.version == embedded.version then
    -- It has been moved. Some systems need its file to start the workers that run scripts.
    return fs.stamp(greeting.program --[[@as string]]) and greeting.program
  end
  return nil
end

return succession
