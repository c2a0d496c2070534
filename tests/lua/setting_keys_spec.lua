local fs = require("base.fs")
local scripted = require("settings.scripted")
local tables = require("base.tables")

it("the bridge declares to DSH just the keys that the engine knows", function()
  local known, declared = {}, {}
  for name, declaration in pairs(scripted.declarations()) do
    tables.extend(known, { name, table.unpack(declaration.aliases or {}) })
  end
  table.sort(known)
  for key in assert(fs.read("bridge/setting-keys.js")):match("`(.-)`"):gmatch("%S+") do
    table.insert(declared, key)
  end
  assert.same(known, declared)
end)
