-- When the background engine gives way to another binary. Versions only rise and a file is replaced
-- only once, so two installed copies cannot take turns.
local embedded = require("core.embedded")
local fs = require("base.fs")
local versions = require("base.versions")

local succession = {}

---@param engine BackgroundRecord this one's
---@param greeting Greeting a hook's
---@return string? program that should take over
function succession.find(engine, greeting)
  if versions.is_older(embedded.version, assert(greeting.version)) then
    return greeting.program
  end
  local stamp = fs.stamp(engine.program)
  if stamp and stamp ~= engine.stamp then
    return engine.program
  elseif not stamp and greeting.version == embedded.version then
    -- It has been moved. Some systems need its file to start the workers that run scripts.
    return fs.stamp(assert(greeting.program)) and greeting.program
  end
  return nil
end

return succession
