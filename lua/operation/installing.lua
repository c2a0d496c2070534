-- What `install` and `uninstall` share: showing the plan, asking, and wording the outcome.
local failure = require("base.failure")
local flag = require("operation.catalog").flag
local tables = require("base.tables")

local UNASKED = "Nothing was changed: there is no terminal to ask on. Add --yes to go ahead."

local ALLOW_TOOLS = flag("allow_tools", "Let Claude Code call Watchkeep's tools without asking")

local WORDING = {
  install = {
    question = "Install?",
    copy = "Copy this program to %s, for the hosts to run",
    copied = "The hosts run %s",
    changed = "installed. Restart it if it is running.",
    unchanged = "already installed.",
  },
  uninstall = {
    question = "Uninstall?",
    copy = "Delete %s, which no host will need",
    copied = "Deleted %s",
    changed = "removed. Restart it if it is running.",
    unchanged = "nothing to remove.",
  },
}

---@param plan InstallPlan
---@param wording table<string, string>
---@return string plan "" if there is nothing to do
local function describe_plan(plan, wording)
  local blocks = tables.filter_map(plan.hosts, function(planned)
    local steps = planned.descriptions
    return steps[1] and planned.host.label .. "\n  " .. table.concat(steps, "\n  ")
  end)
  if plan.changes_copy then
    table.insert(blocks, wording.copy:format(require("install.copy").path()))
  end
  return table.concat(blocks, "\n")
end

---@param plan InstallPlan
---@return Finding[] findings what is left for the person to do
local function left_to_do(plan)
  local findings = {}
  for _, planned in ipairs(plan.hosts) do
    if planned.status ~= "failed" then
      tables.extend(findings, require("install.inspect")(planned.host))
    end
  end
  local ok, clashes = failure.try(require("compat.install.health").doctor)
  return tables.extend(findings, ok and clashes or {})
end

---@param plan InstallPlan
---@return Finding[] findings hooks that were not ours to remove
local function left_behind(plan)
  return tables.filter_map(plan.hosts, function(planned)
    local place = planned.status ~= "failed" and planned.installer.places()[1]
    if not place then
      return nil
    end
    local problem = ("%s still runs Watchkeep, in a command of your own"):format(place)
    return { problem = problem, remedy = "Delete that hook, then run `watchkeep uninstall` again." }
  end)
end

---@param planned HostPlan
---@return table
local function as_data(planned)
  return {
    host = planned.host.name,
    label = planned.host.label,
    status = planned.status,
    steps = planned.descriptions,
    message = planned.message,
  }
end

---@param verb "install"|"uninstall"
---@param arguments { hosts: string[]?, yes: boolean?, allow_tools: boolean? }
---@param call Call
---@return Outcome
local function run(verb, arguments, call)
  local wording, progress = WORDING[verb], call.progress or function() end
  local plan =
    require("install.plan").make(arguments.hosts or {}, verb == "install", arguments.allow_tools)
  local shown = describe_plan(plan, wording)
  if shown ~= "" and call.show then
    call.show(shown .. "\n\n")
  end
  local agreed = shown == "" or arguments.yes or call.confirm and call.confirm(wording.question)
  if agreed then
    require("install.apply")(plan, progress)
    progress("")
  end
  local data = { hosts = tables.filter_map(plan.hosts, as_data), findings = {} }
  if plan.changes_copy then
    data.program =
      { path = require("install.copy").path(), status = agreed and "changed" or "pending" }
  end
  if agreed then
    data.findings = plan.adding and left_to_do(plan) or left_behind(plan)
  elseif not call.confirm then
    data.error = UNASKED
  end
  data.ok = agreed == true and not tables.by_key(data.hosts, "status").failed
  return { data = data, extra = { agreed = agreed }, failed = not data.ok }
end

---@param wording table<string, string>
---@param data table
---@param agreed boolean?
---@return string text
---@return string[] complaints
local function describe(wording, data, agreed)
  local lines, complaints = {}, {}
  for _, host in ipairs(data.hosts) do
    if host.message then
      table.insert(complaints, ("watchkeep: %s: %s"):format(host.label, host.message))
    elseif host.status ~= "pending" then
      table.insert(lines, ("%s: %s"):format(host.label, wording[host.status]))
    end
  end
  if not agreed then
    table.insert(lines, data.error or "Nothing was changed.")
  elseif data.program then
    table.insert(lines, wording.copied:format(data.program.path))
  elseif not data.hosts[1] then
    table.insert(lines, "No host was found.")
  end
  for _, finding in ipairs(data.findings) do
    table.insert(lines, ("\nLeft to do: %s\n  %s"):format(finding.problem, finding.remedy))
  end
  return table.concat(lines, "\n"), complaints
end

---@param verb "install"|"uninstall"
---@param help { summary: string, details: string }
---@return Operation
return function(verb, help)
  return tables.merge(help, {
    parameters = {
      {
        name = "hosts",
        type = "list?",
        terminal = "[HOST…]",
        help = "claude, codex or dsh (default: all that are found)",
      },
      flag("yes", "Do not ask"),
      verb == "install" and ALLOW_TOOLS or nil,
    },
    callers = "person",
    work = "blocking",
    json = { ok = false, hosts = {}, findings = {} },
    run = function(arguments, call)
      return run(verb, arguments, call)
    end,
    describe = function(data, _, extra)
      return describe(WORDING[verb], data, extra.agreed)
    end,
  })
end
