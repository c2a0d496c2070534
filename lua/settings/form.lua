-- What a host needs to offer a form for the settings that it stores itself.
local resolve = require("settings.resolve")
local scripted = require("settings.scripted")
local tables = require("base.tables")
local values = require("settings.values")

---@class FormField: SettingDeclaration
---@field inherited any the value that holds when the form leaves this one unset
---@field inheritedFrom? string its source; none for the default
---@field projects { root: string, value: any }[] those whose own settings.lua makes it another

---@param source SettingsSource
---@return SettingsSource
local function without_form_keys(source)
  local rest = {}
  for key, value in pairs(source.values) do
    local declaration = values.declarations()[values.declared_name(key)]
    if not (source.editable and declaration and declaration.default ~= nil) then
      rest[key] = value
    end
  end
  return { name = source.name, values = rest }
end

---@param host_sources SettingsSource[]
---@param roots string[] of the projects in use
---@return table<string, FormField>
return function(host_sources, roots)
  ---@param root string?
  ---@return ResolvedSettings
  local function below_form(root)
    return resolve(
      tables.extend(tables.filter_map(host_sources, without_form_keys), scripted.sources(root))
    )
  end
  local anywhere, fields = below_form(nil), {}
  for name, value in pairs(anywhere.values) do
    fields[name] = tables.merge(
      values.declarations()[name],
      { inherited = value, inheritedFrom = anywhere.origins[name], projects = {} }
    )
  end
  for _, root in ipairs(roots) do
    local there = below_form(root)
    for name, field in pairs(fields) do
      if there.origins[name] ~= anywhere.origins[name] then
        table.insert(field.projects, { root = root, value = there.values[name] })
      end
    end
  end
  return fields
end
