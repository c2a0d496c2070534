local async = require("base.async")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local modules = require("base.modules")
local process = require("core.process")
local tables = require("base.tables")
local uv = require("luv")

---What a file of cli/trials/ is. It gets an empty folder, and throws if the part does not work.
---@alias Trial async fun(folder: string): string, Finding? what it saw, and any advice

local OWNER_ONLY = tonumber("700", 8)

---@type Operation
return {
  summary = "Try one part for `doctor --self-test`, which starts this by itself",
  parameters = {
    { name = "part", type = "string", terminal = "PART", help = "What to try" },
    { name = "folder", type = "string", terminal = "--in DIR", help = "A folder to make for it" },
  },
  hidden = true,
  patient = true,
  json = {},
  run = function(given)
    if not tables.set(modules.find("^lua/cli/trials/(.+)%.lua$"))[given.part] then
      failure.usage("there is no trial of %s", given.part)
    end
    process.end_with_parent(1)
    process.ignore_broken_pipes()
    local folder = filepath.absolute(given.folder)
    failure.check(uv.fs_mkdir(folder, OWNER_ONLY))
    local detail, note = async.block_on(require("cli.trials." .. given.part), fs.real_path(folder))
    return { data = { detail = detail, note = note } }
  end,
}
