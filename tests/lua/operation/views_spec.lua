-- With WATCHKEEP_REWRITE set, this first writes bridge/commands.js again.
local arguments = require("cli.arguments")
local catalog = require("operation.catalog")
local fs = require("base.fs")
local slash = require("operation.slash")
local tables = require("base.tables")

local BRIDGE_HEAD = [[
// The slash commands, as DSH's menu shows them. They are registered before any engine answers, so
// this is a copy, which tests/lua/operation/views_spec.lua makes from lua/operation/declared/.
export const COMMANDS = {]]

local function js_string(value)
  return value:find("'") and ('"%s"'):format(value) or ("'%s'"):format(value)
end

local function bridge_file()
  local menus, lines = slash.menus(), { BRIDGE_HEAD }
  for _, name in ipairs(tables.sorted_keys(menus)) do
    tables.extend(lines, {
      ("  %s: {"):format(name:find("-", 1, true) and js_string(name) or name),
      ("    description: %s,"):format(js_string(menus[name].description)),
      ("    hint: %s,"):format(js_string(menus[name].hint)),
      "  },",
    })
  end
  return table.concat(lines, "\n") .. "\n}\n"
end

---"memory [add <text>|log]" spells "memory", "memory add" and "memory log".
local function add_spellings(spellings, form)
  local name, rest = form:match("^/?(%S+)(.*)")
  spellings[name] = true
  for word in rest:gsub("<.->", ""):gsub("%-%-%S+", ""):gmatch("%l+") do
    spellings[name .. " " .. word] = true
  end
end

---What the first table under a heading of docs/commands.md lists.
local function documented(heading)
  local page, spellings = assert(fs.read("docs/commands.md")), {}
  for form in page:match("## " .. heading .. "\n.-(\n|.-)\n\n"):gmatch("\n| `([^`]+)`") do
    add_spellings(spellings, form)
  end
  spellings.watchkeep = nil -- the table's head
  return tables.sorted_keys(spellings)
end

describe("the declarations", function()
  it("give the bridge its slash commands", function()
    if os.getenv("WATCHKEEP_REWRITE") then
      assert(assert(io.open("bridge/commands.js", "w")):write(bridge_file())):close()
    end
    assert.equal(bridge_file(), fs.read("bridge/commands.js"))
  end)

  it("have just the terminal commands of docs/commands.md", function()
    local declared = {}
    for _, command in ipairs(arguments.subcommands(arguments.program)) do
      declared[command.name] = true
      for _, subcommand in ipairs(arguments.subcommands(command)) do
        declared[subcommand.name] = true
      end
    end
    assert.same(tables.sorted_keys(declared), documented("In a terminal"))
  end)

  it("have just its slash commands", function()
    local declared = {}
    for _, operation in ipairs(catalog.all()) do
      for _, form in ipairs(operation.slash or {}) do
        add_spellings(declared, form)
      end
    end
    assert.same(tables.sorted_keys(declared), documented("In a DSH session"))
  end)
end)
