-- Adds the plugin to DSH's profiles, through `dsh plugin`.
local dsh_home = require("hosts.dsh.home")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local profiles = require("hosts.dsh.profiles")
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")

local PACKAGE = "dsh-watchkeep"
local FIRST_PROFILE = { name = "web", earlier_plugins = {} }

-- From the binary's folder: a checkout's build/, a package's dist/<target>/, and a prefix's bin/.
local PACKAGE_FOLDERS = { "/..", "/../..", "/../share/watchkeep" }

local NO_PACKAGE = "DSH needs the plugin, and this is the binary alone. Take %s-%s.tgz from the "
  .. "release, and run: dsh plugin --profile web add ./%s-%s.tgz"

---@param folder string
---@return string? version if the plugin is there
local function version_in(folder)
  local manifest = table_or_empty(json.decode(fs.read(folder .. "/package.json") or ""))
  return manifest.name == PACKAGE and manifest.version or nil
end

---The plugin that came with this binary, as pnpm is to be given it.
---@return string
local function own_package()
  local program = fs.real_path(failure.check(filepath.program()))
  for _, relative in ipairs(PACKAGE_FOLDERS) do
    local folder = filepath.normalise(filepath.parent(program) .. relative)
    if version_in(folder) then
      -- With `file:` pnpm takes a copy. DSH would not start if npx or nvm took a linked folder away.
      return folder:find("/node_modules/", 1, true) and "file:" .. folder or folder
    end
  end
  error(
    failure.new("failure", NO_PACKAGE:format(PACKAGE, embedded.version, PACKAGE, embedded.version))
  )
end

---@param profile { name: string }
---@param verb "add"|"remove"
---@param packages string[]
---@return HostCommand
local function plugin_command(profile, verb, packages)
  return { arguments = tables.extend({ "plugin", "--profile", profile.name, verb }, packages) }
end

---@param profile Profile
---@return boolean
local function is_up_to_date(profile)
  return profile.has_watchkeep
    and version_in(profile.folder .. "/node_modules/" .. PACKAGE) == embedded.version
end

---@return HostCommand[]
local function add()
  local steps, found = {}, profiles.list()
  for _, profile in ipairs(found[1] and found or { FIRST_PROFILE }) do
    -- Adding comes first: if it fails, as it may without pnpm, the earlier plugins go on working.
    if not is_up_to_date(profile) then
      table.insert(steps, plugin_command(profile, "add", { own_package() }))
    end
    if profile.earlier_plugins[1] then
      table.insert(steps, plugin_command(profile, "remove", profile.earlier_plugins))
    end
  end
  return steps
end

---@return Profile[]
local function served()
  return tables.filter(profiles.list(), function(profile)
    return profile.has_watchkeep
  end)
end

---@type Installer
return {
  command = "dsh",
  folder = dsh_home.folder,
  add = add,
  remove = function()
    return tables.filter_map(served(), function(profile)
      return plugin_command(profile, "remove", { PACKAGE })
    end)
  end,
  places = function()
    return tables.pluck(served(), "folder")
  end,
}
