-- HANDOFF.md: the summary of the latest handoff.
local archives = require("archive.store")
local failure = require("base.failure")
local fs = require("base.fs")
local store = require("place.store")
local working_file = require("project.working_file")

local file = {}

---@param source string
---@return string paragraph the one under the title
local function head_of(source)
  local start = source:match("^%s*# [^\n]*\n%s*()")
  return start and source:sub(start, source:find("\n\n", start, true) or -1) or ""
end

---A script words the head, in any language. What all have in common is a title, and under it the
---time and a path into the archive.
---@param source string
---@return boolean
local function has_our_form(source)
  local head = head_of(source)
  return head:find(working_file.TIME) ~= nil and head:find("session-logs", 1, true) ~= nil
end

---@type WorkingFile
local HANDOFF = { name = "HANDOFF.md", scope = "handoff", has_our_form = has_our_form }

---Where the latest one is.
---@param project Project
---@return string
function file.path(project)
  return working_file.path(project, HANDOFF)
end

---Refuses a link that must not be followed.
---@param project Project
---@return true?, string? message
function file.check(project)
  return store.check(project, working_file.usual_path(project, HANDOFF))
end

---@param project Project
---@param content string
function file.write(project, content)
  local path = working_file.usual_path(project, HANDOFF)
  if fs.kind(path) == "directory" then
    failure.raise("%s is a folder; move it away", path)
  end
  working_file.write(project, HANDOFF, content)
end

---@param project Project
---@param id string a session's
---@return boolean removed the latest handoff was that session's, and is as Watchkeep wrote it
function file.withdraw(project, id)
  local head = head_of(store.read(project, file.path(project), working_file.MAX_BYTES) or "")
  local name = archives.names_of(project, { id })[1]
  if name and head:find(("session-logs/%s/"):format(name), 1, true) then
    return working_file.remove(project, HANDOFF)
  end
  return false
end

---@param project Project
---@return Finding[]
function file.findings(project)
  return working_file.findings(project, HANDOFF)
end

return file
