local job = require("base.job")
local offer = require("operation.declared.policy.offer")
local survey = require("policy.survey")
local tables = require("base.tables")
local trust = require("policy.trust")

---@param data { policies: ListedPolicy[], strays: Stray[] }
---@param project Project
---@return string
local function describe_listing(data, project)
  local width, lines = 0, {}
  for _, policy in ipairs(data.policies) do
    width = math.max(width, #policy.name + 2)
  end
  for _, policy in ipairs(data.policies) do
    table.insert(
      lines,
      ("%-" .. width .. "s%-9s%s"):format(policy.name, policy.layer, policy.summary)
    )
    for _, override in ipairs(policy.overrides) do
      table.insert(lines, "  " .. table.concat(survey.describe(project, override), "\n  "))
    end
  end
  for index, stray in ipairs(data.strays) do
    table.insert(lines, (index == 1 and "\n" or "") .. survey.describe_stray(project, stray))
  end
  return table.concat(lines, "\n")
end

---@type Operation
return {
  summary = "Show every decision, and the scripts that override it",
  callers = "anyone",
  patient = true,
  json = { policies = {}, awaiting = {}, strays = {} },
  slash = {
    "policy",
    menu = {
      description = "Show the policy scripts in force, and trust or revoke this project's",
      hint = "[trust]",
    },
  },
  run = function(_, call)
    local data = { policies = survey.list(call.project), strays = survey.strays(call.project) }
    local pending, changes = trust.pending(call.project), nil
    data.awaiting = tables.map(pending, function(script)
      return script.name
    end)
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
