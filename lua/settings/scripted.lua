-- What the settings.lua of each layer says: the shipped one declares, and the others give values.
local builtin = require("script.builtin")
local layers = require("script.layers")
local secrets = require("redact.secrets")
local tables = require("base.tables")

local scripted = {}

---The engine reads every declared setting, so an edit may change only defaults and bounds.
---@param edited table
---@return string? problem
local function check_declarations(edited)
  local original = builtin.load("settings")
  for name in pairs(tables.merge(original, edited)) do
    local before, after = original[name], edited[name]
    if not before or type(after) ~= "table" then
      return ("must declare the same settings as this release, but differs in %s"):format(name)
    end
    for key in pairs(tables.merge(before, after)) do
      local tunable = key == "default" or key == "min" or key == "max" or key == "description"
      local same_type = (math.type(before[key]) or type(before[key]))
        == (math.type(after[key]) or type(after[key]))
      if
        not (same_type and (tunable or type(after[key]) == "table" or after[key] == before[key]))
      then
        return ("%s.%s does not fit this release"):format(name, key)
      end
    end
  end
  return nil
end

---@type table<string, SettingDeclaration>?
local declarations

---@return table<string, SettingDeclaration>
function scripted.declarations()
  if not declarations then
    local edited = layers.edited_shipped("settings")
    declarations = edited
        and require("script.returned").by(edited, secrets.redact, check_declarations)
      or builtin.load("settings")
  end
  return declarations
end

---The values of the project's and the user's settings.lua, in that order. Asked before every
---check, so it must be cheap, and each `values` stays the same table until its file changes.
---@param root string? without one, only the user's
---@return SettingsSource[]
function scripted.sources(root)
  return tables.filter_map(layers.in_force(root, "settings"), function(script)
    local found = require("script.returned").by(script, secrets.redact)
    return found and layers.settings_source(script, found)
  end)
end

return scripted
