-- CONTEXT.md and HANDOFF.md, which are replaced whole. People keep notes of their own under those
-- names too, so only what we wrote is ever overwritten. Anything else is set aside; or, where it must
-- not be touched, ours goes to the state folder instead.
local digest = require("core.digest")
local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local plain_text = require("place.plain_text")
local state = require("place.state")
local store = require("place.store")
local text = require("base.text")
local uv = require("luv")

---@class WorkingFile
---@field name string
---@field scope "memory"|"handoff" in errors.log
---@field has_our_form fun(source: string): boolean as any release has written it

local working_file = {}

working_file.MAX_BYTES = 16 * 1024 * 1024
working_file.TIME = "%d%d%d%d%-%d%d%-%d%dT%d%d:%d%d:%d%d%.%d%d%dZ"

---@param project Project
---@param file WorkingFile
---@return string
function working_file.usual_path(project, file)
  return project.memory_dir .. "/" .. file.name
end

---@param project Project
---@param file WorkingFile
---@return string
local function spare_path(project, file)
  return project.state_dir .. "/" .. file.name
end

---Where the latest one is.
---@param project Project
---@param file WorkingFile
---@return string
function working_file.path(project, file)
  local spare = spare_path(project, file)
  return fs.kind(spare) and spare or working_file.usual_path(project, file)
end

---@param project Project
---@param file WorkingFile
---@return string
local function receipt_path(project, file)
  return ("%s/written/%s.json"):format(project.state_dir, file.name)
end

---@param content string
---@return { digest: string, time: string? }
local function receipt_for(content)
  local source = text.trim(plain_text.clean(content))
  return { digest = digest.sha256(source), time = source:match(working_file.TIME) }
end

---A file that states the time of our last write, but has other text, has been edited since.
---@param project Project
---@param file WorkingFile
---@param content string
---@return boolean
local function may_overwrite(project, file, content)
  local source, found = plain_text.clean(content), receipt_for(content)
  local written = state.read(receipt_path(project, file)) or {}
  if text.is_blank(source) or found.digest == written.digest then
    return true
  end
  return found.time ~= written.time and file.has_our_form(source)
end

---@param project Project
---@param file WorkingFile
---@return boolean
local function must_stay(project, file)
  local path = working_file.usual_path(project, file)
  local content = plain_text.read(project, path, working_file.MAX_BYTES)
  local status = require("place.repository.committed").status(project, path)
  if not content or status == "tracked" then
    return true
  end
  local is_unsafe_to_move = status == "unknown" or uv.fs_readlink(path) ~= nil
  return is_unsafe_to_move and not may_overwrite(project, file, content)
end

---@param project Project
---@param file WorkingFile
---@param path string
local function set_aside_unless_ours(project, file, path)
  local content = plain_text.read(project, path, working_file.MAX_BYTES)
  if content and may_overwrite(project, file, content) then
    return
  end
  local kept = path .. ".broken-" .. digest.uuid():sub(1, 8)
  failure.check(fs.rename(path, kept))
  local shown = filepath.within(kept, project.root) or kept
  local detail = " was written or edited by someone else, and is kept as "
  errors.record(project, file.scope, file.name .. detail .. shown)
end

---It syncs and asks git, so a serving engine does it in a job.
---@param project Project
---@param file WorkingFile
---@param content string
function working_file.write(project, file, content)
  local usual, spare = working_file.usual_path(project, file), spare_path(project, file)
  content = plain_text.clean(content)
  local _ <close> = state.lock(receipt_path(project, file))
  set_aside_unless_ours(project, file, spare)
  if must_stay(project, file) then
    failure.check(fs.make_folder(project.state_dir, { private = true }))
    failure.check(fs.replace(spare, content, { private = true }))
  else
    failure.check(store.prepare(project, project.memory_dir))
    set_aside_unless_ours(project, file, usual)
    failure.check(store.replace(project, usual, content))
    failure.check(fs.remove(spare))
  end
  state.note(receipt_path(project, file), receipt_for(content))
end

---Removes the latest one, if it is as Watchkeep wrote it.
---@param project Project
---@param file WorkingFile
---@return boolean removed
function working_file.remove(project, file)
  local _ <close> = state.lock(receipt_path(project, file))
  local path, written = working_file.path(project, file), state.read(receipt_path(project, file))
  local content = plain_text.read(project, path, working_file.MAX_BYTES)
  if not (content and written and receipt_for(content).digest == written.digest) then
    return false
  end
  return failure.check(fs.remove(path))
end

---What a person should know: a file that cannot be read, and where things have been put.
---@param project Project
---@param file WorkingFile
---@return Finding[]
function working_file.findings(project, file)
  local usual, latest = working_file.usual_path(project, file), working_file.path(project, file)
  local findings = {}
  for _, path in ipairs(latest == usual and { usual } or { usual, latest }) do
    local content, message, code = plain_text.read(project, path, working_file.MAX_BYTES)
    if not content then
      table.insert(findings, {
        problem = ("%s is unreadable: %s"):format(file.name, message),
        remedy = plain_text.remedy(code),
      })
    end
  end
  if latest ~= usual then
    table.insert(findings, {
      problem = ("The project's %s is left alone, and Watchkeep's is %s"):format(file.name, latest),
      remedy = "That lasts while git tracks the project's, or it is a link or cannot be read.",
      advice = true,
    })
  end
  for _, folder in ipairs({ project.memory_dir, project.state_dir }) do
    for _, path in ipairs(fs.paths_in(folder)) do
      if filepath.name(path):match("^(.*)%.broken%-%x+$") == file.name then
        table.insert(findings, {
          problem = ("A %s that Watchkeep did not write is kept as %s"):format(file.name, path),
          remedy = "Take what you need from it, then delete it.",
          advice = true,
        })
      end
    end
  end
  return findings
end

return working_file
