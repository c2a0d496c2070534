local fs = require("base.fs")
local json = require("base.json")
local tables = require("base.tables")
local values = require("settings.values")

local function row_of(name, declaration)
  local also = declaration.aliases
      and (" Also `%s`."):format(table.concat(declaration.aliases, "`, `"))
    or ""
  local default = declaration.default == nil and "unset"
    or ("`%s`"):format(json.encode(declaration.default))
  return ("| `%s` | %s | %s | %s%s |"):format(
    name,
    default,
    values.expected(declaration),
    declaration.description,
    also
  )
end

describe("the declared settings", function()
  local declarations = values.declarations()

  it("each have their row in docs/settings.md", function()
    local manual = assert(fs.read("docs/settings.md"))
    local missing = tables.filter_map(tables.sorted_keys(declarations), function(name)
      local declaration = declarations[name]
      local expected = declaration.type == "retired" and "`" .. name .. "`"
        or row_of(name, declaration)
      return not manual:find(expected, 1, true) and expected or nil
    end)
    assert.equal("", table.concat(missing, "\n"))
    for name in manual:gmatch("\n| `(%a+)` |") do
      assert.is_table(declarations[name], name)
    end
  end)

  it("are the fields of the Settings type", function()
    local typed = {}
    for name in assert(fs.read("lua/script/contracts/settings.lua")):gmatch("@field (%a+)") do
      typed[name] = true
    end
    local declared = tables.filter_map(tables.sorted_keys(declarations), function(name)
      local kind = declarations[name].type
      return kind ~= "retired" and kind ~= "threshold" and name or nil
    end)
    assert.same(declared, tables.sorted_keys(typed))
  end)
end)
