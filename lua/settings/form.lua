-- What a host needs to offer a form for the settings that it stores itself.
local policy = require("policy")
local resolve = require("settings.resolve")
local tables = require("base.tables")
local values = require("settings.values")

---@class FormField: SettingDeclaration
---@field inherited any the value that holds when the form leaves this one unset
---@field inheritedFrom? string its source; none for the default

---@param source SettingsSource
---@return SettingsSource
local function without_form_keys(source)
  local rest = tables.merge(source.values)
  for name, declaration in pairs(source.editable and values.declarations() or {}) do
    for _, key in
      ipairs(declaration.default == nil and {} or { name, table.unpack(declaration.aliases or {}) })
    do
      rest[key] = nil
    end
  end
  return { name = source.name, values = rest }
end

---@param host_sources SettingsSource[]
---@return table<string, FormField>
return function(host_sources)
  local below = resolve(
    tables.extend(tables.map(host_sources, without_form_keys), policy.settings_sources(nil))
  )
  local fields = {}
  for name, value in pairs(below.values) do
    fields[name] = tables.merge(
      values.declarations()[name],
      { inherited = value, inheritedFrom = below.origins[name] }
    )
  end
  return fields
end
