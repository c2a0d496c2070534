-- Which scripts each layer holds, and how they fare. It runs none of them.
local contract = require("script.contract")
local faults = require("script.faults")
local fs = require("base.fs")
local layers = require("script.layers")
local run = require("policy.sandbox.run")
local secrets = require("redact.secrets")
local spelling = require("base.spelling")
local store = require("place.store")
local tables = require("base.tables")
local text = require("base.text")
local trust = require("policy.trust")

---@class Override
---@field name string
---@field layer Layer
---@field file string
---@field active boolean sessions ask it, or the copy of it that was approved
---@field awaiting? "new"|"edited"|"removed" the change that awaits approval
---@field problem? string its latest fault
---@field suspended? boolean

---@class Stray
---@field file string
---@field meant? string the file name that it is likely a slip for

local inventory = {}

inventory.TYPES_FILE = "watchkeep.d.lua"

local AWAITING = {
  new = "off, awaiting approval",
  edited = "edited, awaiting approval; the approved copy still runs",
  removed = "removed, awaiting approval; the approved copy still runs",
}

---@param script Script
---@return Override
local function examine(script)
  local note = faults.latest(script)
  local fault = not note and select(2, run.compile(script))
  local suspended = note and note.suspended or nil
  return {
    name = script.name,
    layer = script.layer,
    file = script.file,
    active = not suspended,
    suspended = suspended,
    problem = note and note.message or fault and secrets.redact(faults.describe(fault)) or nil,
  }
end

---@param project Project
---@param name string
---@return Override[] the strongest first
function inventory.of(project, name)
  local overrides = tables.filter_map(layers.in_force(project.root, name), examine)
  local pending = trust.pending_one(project, name)
  if pending then
    local file = ("%s/%s.lua"):format(project.policies_dir, name)
    if pending.change == "new" then
      table.insert(overrides, 1, { name = name, layer = "project", file = file, active = false })
    end
    overrides[1].awaiting = pending.change
    overrides[1].problem = pending.problem and file .. ": " .. pending.problem
      or overrides[1].problem
  end
  return overrides
end

---@param project Project
---@return Override[]
function inventory.overrides(project)
  local all = {}
  for _, name in ipairs(layers.names()) do
    tables.extend(all, inventory.of(project, name))
  end
  return all
end

---@param prefix string the group's folder that the file lies in, or ""
---@param stem string
---@param names string[]
---@return string? name what was probably meant, which may belong in another folder
local function nearest_name(prefix, stem, names)
  local meant = spelling.nearest(prefix .. stem, names) or spelling.nearest(stem, names)
  for _, group in ipairs(contract.GROUPS) do
    meant = meant or spelling.nearest(group .. "/" .. stem, names)
  end
  return meant
end

---Lua files that look like scripts but are named for no decision, and so never run.
---@param project Project
---@return Stray[]
function inventory.strays(project)
  local names, strays = layers.names(), {}
  local known, folders = tables.set(names), { layers.user_folder() }
  folders[2] = store.check(project, project.policies_dir) and project.policies_dir or nil
  local prefixes = { "" }
  for _, group in ipairs(contract.GROUPS) do
    table.insert(prefixes, group .. "/")
  end
  for _, folder in ipairs(folders) do
    for _, prefix in ipairs(prefixes) do
      for _, file in ipairs(fs.list(folder .. "/" .. prefix)) do
        local is_script = file:lower():find("^[^.].*%.lua$")
          and not file:lower():find("_test%.lua$")
        if
          is_script
          and file ~= inventory.TYPES_FILE
          and not known[layers.name_of(prefix .. file)]
        then
          local meant = nearest_name(prefix, file:sub(1, -5), names)
          table.insert(
            strays,
            { file = ("%s/%s%s"):format(folder, prefix, file), meant = meant and meant .. ".lua" }
          )
        end
      end
    end
  end
  return strays
end

---@param project Project
---@param stray Stray
---@return string
function inventory.describe_stray(project, stray)
  return ("%s: is named for no decision, so it never runs%s"):format(
    text.escape(layers.shown(project, stray.file)),
    stray.meant and ("; did you mean %s?"):format(stray.meant) or ""
  )
end

---@param project Project
---@param override Override
---@return string[] lines
function inventory.describe(project, override)
  local state = AWAITING[override.awaiting]
    or override.suspended and "suspended until it is edited"
    or override.problem and "has failed"
    or "in force"
  local lines =
    { ("%s (%s): %s"):format(layers.shown(project, override.file), override.layer, state) }
  lines[2] = override.problem and "  " .. text.collapse(layers.shown(project, override.problem))
  return lines
end

return inventory
