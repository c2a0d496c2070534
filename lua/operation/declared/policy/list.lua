local inventory = require("policy.inventory")
local job = require("base.job")
local layers = require("script.layers")
local offer = require("authoring.offer")
local tables = require("base.tables")
local trust = require("policy.trust")

---@param project Project
---@param name string
---@return table policy whose `layer` and `file` are those of the first script that sessions ask
local function examine(project, name)
  local overrides = inventory.of(project, name)
  local active = tables.filter(overrides, function(override)
    return override.active
  end)
  local summary = require("authoring.reference").summary(name)
  local policy = { name = name, summary = summary, overrides = overrides }
  return tables.merge(policy, layers.origin(name, active[1] --[[@as Script?]]))
end

---@param data { policies: table[], strays: Stray[] }
---@param project Project
---@return string
local function describe_listing(data, project)
  local width, lines = 0, {}
  for _, policy in ipairs(data.policies) do
    width = math.max(width, #policy.name + 2)
  end
  for _, policy in ipairs(data.policies) do
    local row = "%-" .. width .. "s%-9s%s"
    table.insert(lines, row:format(policy.name, policy.layer, policy.summary))
    for _, override in ipairs(policy.overrides) do
      table.insert(lines, "  " .. table.concat(inventory.describe(project, override), "\n  "))
    end
  end
  for index, stray in ipairs(data.strays) do
    table.insert(lines, (index == 1 and "\n" or "") .. inventory.describe_stray(project, stray))
  end
  return table.concat(lines, "\n")
end

---@type Operation
return {
  summary = "Show every decision, and the scripts that override it",
  callers = "anyone",
  json = { policies = {}, awaiting = {}, strays = {} },
  slash = {
    "policy",
    menu = {
      description = "Show the policy scripts in force, and trust or revoke this project's",
      hint = "[trust]",
    },
  },
  run = function(_, call)
    local data = { strays = inventory.strays(call.project) }
    data.policies = tables.filter_map(layers.names(), function(name)
      return examine(call.project, name)
    end)
    local pending, changes = trust.pending(call.project), nil
    data.awaiting = tables.pluck(pending, "name")
    if call.session and call.by_person then
      changes = pending[1] and job.run("policy.trust", "changes", pending)
      offer.record(call.session, pending)
    end
    return { data = data, extra = changes }
  end,
  describe = function(data, call, changes)
    local listing = describe_listing(data, call.project)
    if changes then
      return listing .. "\n\nApproval is waiting for:\n\n" .. offer.describe_in_session(changes)
    elseif data.awaiting[1] then
      return listing .. "\n\nApproval is waiting: run `watchkeep policy trust`."
    end
    return listing
  end,
}
