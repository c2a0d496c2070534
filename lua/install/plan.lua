-- Works out what `install` or `uninstall` would do, and changes nothing.
local config_file = require("install.config_file")
local copy = require("install.copy")
local failure = require("base.failure")
local fs = require("base.fs")
local installers = require("hosts.wiring.installers")
local programs = require("install.programs")
local record = require("install.record")
local shell = require("base.shell")
local tables = require("base.tables")

---@class HostPlan
---@field host Host
---@field installer Installer
---@field status "pending"|"changed"|"unchanged"|"failed"
---@field steps InstallStep[] those that change something
---@field descriptions string[] one for each step
---@field message? string why it failed

---@class InstallPlan
---@field adding boolean
---@field hosts HostPlan[]
---@field changes_copy boolean the copy of the binary is to be written, or removed

local plan = {}

---@param host Host
---@return boolean
local function is_present(host)
  local installer = installers.of(host)
  return fs.kind(installer.folder()) ~= nil or programs.find(installer.command) ~= nil
end

---@param names string[] none for all that are on this machine
---@param adding boolean
---@return Host[]
local function choose(names, adding)
  local known = tables.by_key(installers.hosts(), "name")
  local choices, named = table.concat(tables.sorted_keys(known), ", "), {}
  for _, name in ipairs(names) do
    local host = known[name:lower()]
    if not host then
      failure.usage("unknown host %s; choose from %s", name, choices)
    end
    named[host] = true
  end
  local chosen = tables.filter(installers.hosts(), function(host)
    return named[host] or not names[1] and is_present(host)
  end)
  if adding and not chosen[1] then
    failure.raise("No host was found. Install one first, or name it: %s", choices)
  end
  return chosen
end

---@param installer Installer
---@param step HostCommand
---@return string
function plan.command_line(installer, step)
  return installer.command
    .. " "
    .. table.concat(tables.filter_map(step.arguments, shell.word), " ")
end

---@param planned HostPlan
---@param adding boolean
---@param texts table<string, string> gains what each config would hold afterwards
---@param allow_tools boolean?
local function find_steps(planned, adding, texts, allow_tools)
  local installer, revised, commands = planned.installer, {}, {}
  for _, step in ipairs(adding and installer.add(copy.path(), allow_tools) or installer.remove()) do
    local description
    if step.file then
      local revision = config_file.revise(step --[[@as ConfigEdit]])
      revised[step.file] = revision.after or ""
      description = revision.done and ("%s: %s"):format(step.file, revision.done)
    else
      table.insert(commands, plan.command_line(installer, step --[[@as HostCommand]]))
      description = "Run " .. commands[#commands]
    end
    if description then
      table.insert(planned.steps, step)
      table.insert(planned.descriptions, description)
    end
  end
  if commands[1] and not programs.find(installer.command) then
    local by_hand = table.concat(commands, "\n  ")
    failure.raise("`%s` is not on PATH. Put it there, or run:\n  %s", installer.command, by_hand)
  end
  for file, revision in pairs(revised) do
    texts[file] = revision
  end
end

---@param host Host
---@param adding boolean
---@param texts table<string, string>
---@param allow_tools boolean?
---@return HostPlan
local function plan_host(host, adding, texts, allow_tools)
  local planned = { host = host, installer = installers.of(host), steps = {}, descriptions = {} }
  local ok, problem = failure.try(find_steps, planned, adding, texts, allow_tools)
  if not ok then
    local refusal = { status = "failed", message = problem.message, steps = {}, descriptions = {} }
    return tables.merge(planned, refusal)
  end
  return tables.merge(planned, { status = planned.steps[1] and "pending" or "unchanged" })
end

---Whether a config names the copy: one of these hosts', or one in another of their homes.
---@param texts? table<string, string> what some of them are about to hold
---@return boolean
function plan.is_copy_used(texts)
  local files = tables.sorted_keys(record.read().configs)
  for _, host in ipairs(installers.hosts()) do
    local installer = installers.of(host)
    for _, edit in ipairs(installer.runs_program and installer.remove() or {}) do
      table.insert(files, edit.file)
    end
  end
  local unquoted_end = copy.path():match("watchkeep/bin/.*$")
  for _, file in ipairs(files) do
    local content = texts and texts[file] or fs.read(file) or ""
    if content:find(unquoted_end, 1, true) then
      return true
    end
  end
  return false
end

---@param names string[]
---@param adding boolean
---@param allow_tools boolean? a host that would ask before a call of Watchkeep's tools is to stop that
---@return InstallPlan
function plan.make(names, adding, allow_tools)
  local texts, needs_copy = {}, false
  local planned = tables.filter_map(choose(names, adding), function(host)
    local one = plan_host(host, adding, texts, allow_tools)
    needs_copy = needs_copy or one.installer.runs_program == true and one.status ~= "failed"
    return one
  end)
  local changes_copy
  if adding then
    changes_copy = needs_copy and not copy.is_current()
  else
    changes_copy = fs.kind(copy.path()) ~= nil and not plan.is_copy_used(texts)
  end
  return { adding = adding, hosts = planned, changes_copy = changes_copy }
end

return plan
