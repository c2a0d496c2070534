-- Approval of a project's scripts, by content. Sessions run only the copies that approval puts in
-- the user's state folder, so nothing in a repository can run until a person has said so.
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local layers = require("script.layers")
local run = require("policy.sandbox.run")
local tables = require("base.tables")
local text = require("base.text")
local worker = require("script.worker")

---@class PendingScript
---@field name string
---@field file string relative to the project
---@field change "new"|"edited"|"removed"
---@field source? string the bytes that approval would store
---@field approved? string those that run meanwhile
---@field problem? string why it cannot be approved

---@class ScriptChange: PendingScript without the two copies
---@field diff string hunks from the approved copy to the file

local trust = {}

local PRIVATE = { private = true }
-- Invisible characters, and those that reorder text, could make code look like a comment.
local DECEPTIVE = {
  "\xE2\x80[\x8B-\x8F\xA8-\xAE]",
  "\xE2\x81[\xA0-\xA9]",
  "\xF3\xA0[\x80-\x87][\x80-\xBF]", -- tag characters, which spell words that only a model sees
}

---@param fault Fault
---@return string problem
local function does_not_load(fault)
  local place = fault.line and (" (line %d)"):format(fault.line) or ""
  return ("does not load%s: %s"):format(place, text.printable(fault.message))
end

---Runs none of it.
---@param script Script
---@return string? problem
local function syntax_problem(script)
  local chunk, fault = run.compile(script)
  if chunk then
    return nil
  end
  return script.problem or does_not_load(assert(fault))
end

---@param project Project
---@param name string
---@return PendingScript?
function trust.pending_one(project, name)
  local working, approved = layers.working(project, name), layers.approved(project.root, name)
  if layers.same(working, approved) then
    return nil
  end
  return {
    name = name,
    file = layers.shown(project, assert(working or approved).file),
    change = not working and "removed" or approved and "edited" or "new",
    source = working and working.source,
    approved = approved and approved.source,
    problem = working and syntax_problem(working),
  }
end

---@param project Project
---@return PendingScript[]
function trust.pending(project)
  return tables.filter_map(layers.names(), function(name)
    return trust.pending_one(project, name)
  end)
end

---@param source string?
---@return string
local function legible(source)
  local shown = text.printable(text.clean(source or ""))
  for _, pattern in ipairs(DECEPTIVE) do
    shown = shown:gsub(pattern, function(char)
      return ("\\u{%X}"):format(utf8.codepoint(char))
    end)
  end
  return (shown == "" or text.ends_with(shown, "\n")) and shown or shown .. "\n"
end

---All that a person should read before approving.
---@param pending PendingScript[]
---@return ScriptChange[]
function trust.changes(pending)
  return tables.filter_map(pending, function(script)
    local change = { name = script.name, file = script.file, change = script.change }
    change.problem, change.diff = script.problem, ""
    if script.source or script.change == "removed" then
      local before, after = legible(script.approved), legible(script.source)
      change.diff = failure.check(require("core.git").diff(before, after)).text
    end
    return change
  end)
end

---@param pending PendingScript[]
---@return boolean
function trust.any_approvable(pending)
  for _, script in ipairs(pending) do
    if not script.problem then
      return true
    end
  end
  return false
end

---Runs the file's top level in the sandbox, so it is for a script that a person has agreed to.
---@param script PendingScript
---@return string? problem
local function loading_problem(script)
  local fault =
    worker.try_loading({ name = script.name, file = script.file, source = script.source })
  if fault and fault.kind ~= "stall" then -- a stall may be the machine's doing
    return does_not_load(fault)
  end
  return nil
end

---@param root string
---@param name string
---@param source string? nil removes the copy
local function store_copy(root, name, source)
  local copy = layers.file_in(layers.approved_folder(root), name)
  if source then
    failure.check(fs.make_folder(filepath.parent(copy), PRIVATE))
    failure.check(fs.replace(copy, source, PRIVATE))
  else
    failure.check(fs.remove(copy))
    fs.sync_parent(copy)
  end
end

---Stores the very bytes that were read and shown, whatever has become of the files since. An edit
---that fails as it loads does not take the place of the approved copy.
---@param root string
---@param pending PendingScript[]
---@return string[] names of those that were approved
---@return PendingScript[] refused those that were shown as sound, and then failed to load
function trust.approve(root, pending)
  local names, refused = {}, {}
  for _, script in ipairs(pending) do
    local is_replacement = script.change == "edited" and not script.problem
    local problem = is_replacement and loading_problem(script)
    if problem then
      table.insert(refused, tables.merge(script, { problem = problem }))
    elseif not script.problem then
      store_copy(root, script.name, script.source)
      table.insert(names, script.name)
    end
  end
  return names, refused
end

---@param root string
---@return string[] names of the scripts that were in force
function trust.revoke(root)
  local names = tables.filter(layers.names(), function(name)
    return layers.approved(root, name)
  end)
  for _, name in ipairs(names) do
    store_copy(root, name, nil)
  end
  return names
end

return trust
