local choice = require("model.own.choice")
local failure = require("base.failure")
local own = require("model.own")
local tables = require("base.tables")
local tuning = require("policy.tuning")
local uv = require("luv")

local WAITS = "conversation waits for a memory pass"
local CHOOSE = "Choose one with `watchkeep model use`; its --help has examples."
local MEND = "Mend it, or write it anew with `watchkeep model use`."
local PROVIDE = "Set it in the shell that starts your agent, and start the agent again."

---@param project Project
---@return { path: string, choice: ModelChoice?, problem: string?, lack: string? }
local function status(project)
  local chosen, problem = choice.read(project)
  local found = own.last_found(project, chosen) or {}
  return { path = choice.path(), choice = chosen, problem = problem, lack = found.lack }
end

---@param data table
---@return string[]
local function describe(data)
  if data.problem then
    return { data.problem, ("Except in DSH, %s. %s"):format(WAITS, MEND) }
  elseif not data.choice then
    return { ("No model is set. DSH lends its own; in other hosts, %s"):format(WAITS), CHOOSE }
  end
  local lack = data.lack and ("In the last session %s, so %s. %s"):format(data.lack, WAITS, PROVIDE)
  return { choice.describe(data.choice), lack }
end

---@param project Project
---@param chosen ModelChoice
---@param works_in_sessions boolean
---@return Finding[]
local function check_from_terminal(project, chosen, works_in_sessions)
  local environment = uv.os_environ()
  local lack = own.lack_in(project, chosen, environment)
  if lack then
    local problem = "The model cannot be called from this terminal: " .. lack
    return { { problem = problem, remedy = PROVIDE, advice = works_in_sessions or nil } }
  elseif chosen.command then
    return {}
  end
  local check = require("model.own.endpoint").check
  local ok, found = failure.try(check, chosen, environment, tuning.endpoint(project))
  return ok and found or { { problem = found.message, remedy = "Mend that variable or file." } }
end

---@param project Project
---@return Finding[]
local function doctor(project)
  local chosen, problem = choice.read(project)
  local found, findings = own.last_found(project, chosen), {}
  if problem then
    return { { problem = problem, remedy = MEND } }
  elseif not chosen then
    return {
      found and { problem = "No model is set, so " .. WAITS, remedy = CHOOSE, advice = true },
    }
  elseif found and found.lack then
    local said = ("In the last session %s, so %s"):format(found.lack, WAITS)
    findings[1] = { problem = said, remedy = PROVIDE, advice = true }
  end
  -- A serving engine's own environment is nobody's.
  if project.client_settings then
    return findings
  end
  return tables.extend(
    findings,
    check_from_terminal(project, chosen, found ~= nil and not found.lack)
  )
end

---@type Health
return {
  key = "own_model",
  title = "Model",
  order = 55,
  status = status,
  describe = describe,
  doctor = doctor,
}
