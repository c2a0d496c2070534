local flag = require("operation.catalog").flag
local job = require("base.job")
local offer = require("authoring.offer")
local revoke = require("operation.declared.policy.revoke")
local tables = require("base.tables")
local trust = require("policy.trust")

---@class TrustDetail
---@field offered? ScriptChange[] as they were before approval, unless the person was shown them
---@field objection? string why a session could not approve
---@field refused PendingScript[]

local UNASKED = "Nothing was approved: there is no terminal to ask on. Add --yes to approve this."

---In a session, a person agrees by asking for just what it last showed them.
---@async
---@param arguments { yes: boolean?, revoke: boolean? }
---@param call Call
---@return Outcome?
local function run(arguments, call)
  if arguments.revoke then
    return revoke.run({}, call)
  end
  local pending, agreed = trust.pending(call.project), arguments.yes
  local changes = job.run("policy.trust", "changes", pending)
  local data = { approved = {}, changes = tables.filter_map(changes, tables.merge) }
  local detail = { offered = changes, refused = {} } ---@type TrustDetail
  if call.session then
    detail.objection = offer.objection(call.session, pending)
    agreed = not detail.objection
    offer.record(call.session, agreed and {} or pending)
  elseif pending[1] and not agreed and not call.confirm then
    data.error = UNASKED
  elseif not agreed and trust.any_approvable(pending) then
    detail.offered = nil
    agreed =
      call.confirm(offer.describe(changes) .. "\n\nLet these scripts decide in this project?")
  end
  if agreed then
    data.approved, detail.refused = job.run("policy.trust", "approve", call.project.root, pending)
  end
  for _, script in ipairs(detail.refused) do
    tables.by_key(data.changes, "name")[script.name].problem = script.problem
  end
  return { data = data, extra = detail, failed = #data.approved < #pending }
end

---@param data table
---@param call Call
---@param detail TrustDetail
---@return string
local function describe(data, call, detail)
  if data.revoked then
    return (revoke.describe(data, call))
  elseif #data.changes == 0 then
    return "Nothing awaits approval."
  elseif detail.objection then
    local offered = offer.describe_in_session(data.changes)
    return ("Nothing was approved: %s.\n\n%s"):format(detail.objection, offered)
  end
  local verdict = data.error or "Nothing was approved."
  if data.approved[1] then
    verdict = ("Approved, from the next decision on: %s."):format(table.concat(data.approved, ", "))
  end
  verdict =
    table.concat(tables.extend({ verdict }, tables.filter_map(detail.refused, offer.refusal)), "\n")
  if not detail.offered then
    return verdict
  elseif call.view == "slash" then -- DSH shows only the first line until the answer is opened
    return verdict .. "\n\n" .. offer.describe(detail.offered)
  end
  return offer.describe(detail.offered) .. "\n\n" .. verdict
end

---@type Operation
return {
  summary = "Read and approve the project's scripts",
  details = "Shows how they differ from what you last approved. Until then that is what runs.\n"
    .. "A script with a syntax error is refused.",
  parameters = { flag("yes", "Approve without asking"), flag("revoke", revoke.summary) },
  callers = "person",
  json = { approved = {}, changes = {} },
  slash = { "policy trust" },
  run = run,
  describe = describe,
}
