-- Reads what is installed in DSH's profiles, and where patches still name an earlier plugin.
local dsh_home = require("hosts.dsh.home")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local tables = require("base.tables")
local text = require("base.text")

---@class Profile
---@field name string
---@field folder string
---@field has_watchkeep boolean
---@field earlier_plugins string[] those that are installed in it

---@class EarlierName
---@field file string
---@field line integer
---@field name string such as "dsh-project-context/memory"
---@field alone boolean nothing else that matters is on the line
---@field inserted boolean it is in a row that the patch inserts, not in one that it amends

local profiles = {}

local EARLIER_PLUGINS = { "dsh-workspace-change-awareness", "dsh-project-context" }
local MAX_FILE_BYTES = 4 * 1024 * 1024

---@param path string
---@return string? content nil if there is no such file
local function read(path)
  local content, message, code = fs.read(path, MAX_FILE_BYTES)
  if fs.is_absence(code) then
    return nil
  end
  return text.clean(failure.check(content, message))
end

---@param manifest_path string
---@return table<string, true>? bundles nil if this is no profile
local function bundles_in(manifest_path)
  local source = read(manifest_path)
  if not source then
    return nil
  end
  local value = json.decode(source)
  if value == nil then
    failure.raise("%s is not valid JSON", manifest_path)
  end
  for _, key in ipairs({ "dsh", "profile", "bundles" }) do
    value = type(value) == "table" and value[key] or nil
  end
  return tables.set(type(value) == "table" and value or {})
end

---@return Profile[]
function profiles.list()
  return tables.filter_map(fs.paths_in(dsh_home.folder() .. "/profiles"), function(folder)
    local bundles = bundles_in(folder .. "/package.json")
    if not bundles then
      return nil
    end
    local earlier_plugins = tables.filter(EARLIER_PLUGINS, function(plugin)
      return bundles[plugin] == true
    end)
    return {
      name = filepath.name(folder),
      folder = folder,
      has_watchkeep = bundles["dsh-watchkeep"] == true,
      earlier_plugins = earlier_plugins,
    }
  end)
end

---The patch is read by the line: a YAML parser would not say where a key stands.
---@param folder string a profile, or the DSH home
---@return EarlierName[]
function profiles.earlier_names(folder)
  local file = folder .. "/cordis.patch.yml"
  local is_earlier = tables.set(EARLIER_PLUGINS)
  local found, inserted, item_indent = {}, false, nil
  for number, raw in ipairs(text.lines(read(file) or "")) do
    local line = raw:sub(1, (" " .. raw):find("%s#") or #raw):gsub("[\"'#]", "")
    local indent = line:match("^(%s*)%-%s")
    item_indent = item_indent or indent
    if indent and indent == item_indent then
      inserted = false
    end
    inserted = inserted or line:find("%f[%w_]insert%s*:") ~= nil
    for name in line:gmatch("%f[%w_]name%s*:%s*([%w_./-]+)") do
      if is_earlier[name:match("^[^/]*")] then
        local alone = line:find("^%s*name%s*:%s*[%w_./-]+%s*$") ~= nil
        local use = { file = file, line = number, name = name, alone = alone, inserted = inserted }
        table.insert(found, use)
      end
    end
  end
  return found
end

return profiles
