local inventory = require("policy.inventory")
local layers = require("script.layers")
local redact = require("redact")
local tables = require("base.tables")

local APPROVE = "`watchkeep policy trust` or /policy trust"
local BLOCKED = "Automatic memory and skills passes wait, and notices carry no diffs: %s"

---@param project Project
---@return { overrides: Override[], awaiting: string[], strays: Stray[], blocked: string? }
local function status(project)
  local blocked, overrides, awaiting = redact.blocked(project), inventory.overrides(project), {}
  for _, override in ipairs(overrides) do
    if override.awaiting then
      table.insert(awaiting, override.name)
    end
    if override.name == "redact" and override.suspended then -- by an engine that is serving
      blocked = blocked or override.problem
    end
  end
  local strays = inventory.strays(project)
  return { overrides = overrides, awaiting = awaiting, strays = strays, blocked = blocked }
end

---@param data table
---@param project Project
---@return string[]
local function describe(data, project)
  local lines = {}
  for _, override in ipairs(data.overrides) do
    tables.extend(lines, inventory.describe(project, override))
  end
  for _, stray in ipairs(data.strays) do
    table.insert(lines, inventory.describe_stray(project, stray))
  end
  if data.awaiting[1] then
    table.insert(lines, "Approval is waiting: run " .. APPROVE)
  end
  if data.blocked then
    table.insert(lines, BLOCKED:format(layers.shown(project, data.blocked)))
  end
  return lines[1] and lines or { "The shipped scripts decide everything" }
end

---@param project Project
---@return Finding[]
local function doctor(project)
  local data, findings = status(project), {}
  for _, override in ipairs(data.overrides) do
    if override.problem then
      local consequence = override.suspended and "; it is suspended until it is edited" or ""
      table.insert(findings, {
        problem = layers.shown(project, override.problem) .. consequence,
        remedy = "Mend the script, and try it with `watchkeep policy check`.",
      })
    end
  end
  for _, stray in ipairs(data.strays) do
    table.insert(findings, {
      problem = inventory.describe_stray(project, stray),
      remedy = "Rename it. `watchkeep policy list` shows the names.",
      advice = true,
    })
  end
  if data.awaiting[1] then
    table.insert(findings, {
      problem = "The project's policies await approval: "
        .. table.concat(data.awaiting, ", ")
        .. ".",
      remedy = ("Read and approve them with %s."):format(APPROVE),
      advice = true,
    })
  end
  if data.blocked then
    table.insert(findings, {
      problem = BLOCKED:format(layers.shown(project, data.blocked)),
      remedy = "Mend or approve redact.lua. Nothing is lost meanwhile.",
    })
  end
  return findings
end

---@type Health
return { title = "Policies", order = 70, status = status, describe = describe, doctor = doctor }
