-- `watchkeep policy trust`: shows what has changed in the project's scripts, and approves it.
local tables = require("base.tables")
local terminal = require("operation.terminal")
local trust = require("policy.trust")

---@param project Project
---@return Outcome
local function revoke(project)
  local names = trust.revoke(project.root)
  return {
    data = { approved = {}, changes = {}, revoked = names },
    text = trust.confirm_revoked(names),
  }
end

---@param call Call
---@return Outcome
return function(call)
  if call.options.revoke then
    return revoke(call.project)
  end
  local pending = trust.pending(call.project)
  local changes = tables.map(pending, function(script)
    local change = { name = script.name, file = script.file, change = script.change }
    return tables.merge(change, { diff = trust.difference(script), problem = script.problem })
  end)
  local data = { approved = {}, changes = changes }
  if #pending == 0 then
    return { data = data, text = "Nothing awaits approval." }
  end

  local preface = trust.describe(pending) .. "\n\n"
  local agreed = call.options.yes
  if not agreed then
    if call.options.json or not terminal.can_ask() then
      data.error =
        "Nothing was approved: there is no terminal to ask on. Add --yes to approve this."
      return { data = data, text = preface .. data.error, failed = true }
    end
    if trust.any_approvable(pending) then
      io.stdout:write(preface)
      preface, agreed = "", terminal.confirm("Let these scripts decide in this project?")
    end
  end
  local refused = {}
  if agreed then
    data.approved, refused = trust.approve(call.project.root, pending)
  end
  local change_of = tables.by_key(changes, "name")
  for _, script in ipairs(refused) do
    change_of[script.name].problem = script.problem
  end
  return {
    data = data,
    text = preface .. trust.confirm(data.approved, refused),
    failed = #data.approved < #pending,
  }
end
