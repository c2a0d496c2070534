-- Approval of a project's scripts, by content. Sessions run only the copies that approval puts in
-- the user's state folder, so nothing in a repository can run until a person has said so.
local failure = require("base.failure")
local faults = require("policy.faults")
local fs = require("base.fs")
local run = require("policy.sandbox.run")
local scripts = require("policy.scripts")
local tables = require("base.tables")
local text = require("base.text")

---@class PendingScript
---@field name string
---@field file string relative to the project
---@field change "new"|"edited"|"removed"
---@field source? string the bytes that approval would store
---@field approved? string those that run meanwhile
---@field problem? string why it cannot be approved

local trust = {}

local PRIVATE = { private = true }
-- Invisible characters, and those that reorder text, could make code look like a comment.
local DECEPTIVE = { "\xE2\x80[\x8B-\x8F\xA8-\xAE]", "\xE2\x81[\xA0-\xA9]" }

---@param project Project
---@param name string
---@return PendingScript?
function trust.pending_one(project, name)
  local working, approved = scripts.working(project, name), scripts.approved(project.root, name)
  if scripts.same(working, approved) then
    return nil
  end
  return {
    name = name,
    file = scripts.shown(project, assert(working or approved).file),
    change = not working and "removed" or approved and "edited" or "new",
    source = working and working.source,
    approved = approved and approved.source,
    problem = working and working.problem,
  }
end

---@param project Project
---@return PendingScript[]
function trust.pending(project)
  return tables.map(scripts.names(), function(name)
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

---@param script PendingScript
---@return string hunks from the approved copy to the file
function trust.difference(script)
  local before, after = legible(script.approved), legible(script.source)
  return script.problem and "" or failure.check(require("core.git").diff(before, after)).text
end

---All that a person should read before approving.
---@param pending PendingScript[]
---@return string
function trust.describe(pending)
  local blocks = tables.map(pending, function(script)
    if script.problem then
      return ("%s cannot be approved: it %s"):format(script.file, script.problem)
    end
    local block = ("%s (%s)\n%s"):format(script.file, script.change, trust.difference(script))
    local fault = script.source and select(2, run.compile(script --[[@as Script]]))
    return fault and ("%sWarning: %s"):format(block, text.printable(faults.describe(fault)))
      or (block:gsub("\n$", ""))
  end)
  return table.concat(blocks, "\n\n")
end

---Stores the very bytes that were read and shown, whatever has become of the files since.
---@param root string
---@param pending PendingScript[]
---@return string[] names of those that could be approved
function trust.approve(root, pending)
  return tables.map(pending, function(script)
    local copy = ("%s/%s.lua"):format(scripts.approved_folder(root), script.name)
    if script.problem then
      return nil
    elseif script.source then
      failure.check(fs.make_folder(fs.parent(copy), PRIVATE))
      failure.check(fs.replace(copy, script.source, PRIVATE))
    else
      failure.check(fs.remove(copy))
      fs.sync_parent(copy)
    end
    return script.name
  end)
end

---@param root string
---@return string[] names of the scripts that were in force
function trust.revoke(root)
  local approved = tables.map(scripts.names(), function(name)
    return scripts.approved(root, name) and { name = name, change = "removed" }
  end)
  return trust.approve(root, approved)
end

---@param names string[] as `approve` returns them
---@return string
function trust.confirm(names)
  return #names == 0 and "Nothing was approved."
    or ("Approved, from the next decision on: %s."):format(table.concat(names, ", "))
end

return trust
