-- Carries out a plan. A host that fails stops no other.
local config_file = require("install.config_file")
local copy = require("install.copy")
local failure = require("base.failure")
local folder_variables = require("place.folder_variables")
local plan = require("install.plan")
local programs = require("install.programs")
local record = require("install.record")
local text = require("base.text")

local MAX_OUTPUT_CHARS = 2000

---@param installer Installer
---@param step HostCommand
local function run_command(installer, step)
  local succeeded, output = programs.run(programs.find(installer.command) or "", step.arguments)
  if not succeeded then
    local ending = text.tail(text.trim(text.valid(output)), MAX_OUTPUT_CHARS)
    failure.raise("`%s` failed:\n%s", plan.command_line(installer, step), ending)
  end
end

---@param planned HostPlan
---@param adding boolean
---@param progress fun(line: string)
local function take_steps(planned, adding, progress)
  local count = #planned.steps
  for turn = 1, count do
    -- Files go in the reverse of the order in which they came, so that a new folder is empty last.
    local index = adding and turn or count + 1 - turn
    local step = planned.steps[index]
    if step.file then
      local _ <close> = record.lock()
      config_file.apply(step --[[@as ConfigEdit]], adding)
    else
      progress(planned.descriptions[index])
      run_command(planned.installer, step --[[@as HostCommand]])
    end
  end
end

local function write_copy()
  local _ <close> = record.lock()
  copy.write()
end

---Sets each host's status to what came of it.
---@param whole InstallPlan
---@param progress fun(line: string)
return function(whole, progress)
  if whole.adding and whole.changes_copy then
    write_copy()
  end
  for _, planned in ipairs(whole.hosts) do
    if planned.status == "pending" then
      local ok, problem = failure.try(take_steps, planned, whole.adding, progress)
      planned.status, planned.message = ok and "changed" or "failed", problem and problem.message
    end
    if whole.adding and planned.status ~= "failed" then
      folder_variables.note()
    end
  end
  if not whole.adding and whole.changes_copy then
    whole.changes_copy = not plan.is_copy_used()
    if whole.changes_copy then
      copy.remove()
    end
  end
end
