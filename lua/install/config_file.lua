-- Makes an edit to a host's config, which the host may be writing too.
local async = require("base.async")
local clock = require("base.clock")
local digest = require("core.digest")
local document = require("document")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local record = require("install.record")
local text = require("base.text")
local uv = require("luv")

---@class Revision
---@field before string? nil if there is no file
---@field after string? nil if there is to be none
---@field done string? nil if nothing changes
---@field record ConfigRecord

local config_file = {}

local ATTEMPTS = 20
local LOCK_STALE_MS = 10000 -- as the host's own writers have it
local LOCK_POLL_MS = 25
local PERMISSION_BITS = tonumber("777", 8)

---@param edit ConfigEdit
---@param before string?
---@return ConfigRecord
local function record_for(edit, before)
  local kept = record.read().configs[edit.file] or { emptied = {} }
  if not before then
    kept.created, kept.created_folder = true, not fs.kind(filepath.parent(edit.file))
  elseif text.is_blank(text.clean(before)) then
    kept.blank = before
  end
  return kept
end

---Works out what an edit would do. Throws a failure if it cannot be made.
---@param edit ConfigEdit
---@return Revision
function config_file.revise(edit)
  local before = document.read(edit.file)
  local kept = record_for(edit, before)
  local config = document.parse(edit.file, edit.format, before, kept.emptied)
  local done = edit.change(config)
  if not done then
    return { before = before, after = before, record = kept }
  end
  -- One that has gone since it was read is not read-only: the last look before a write sees that.
  if before and not fs.access(edit.file, "W") and fs.kind(edit.file) then
    failure.raise("%s is read-only; make it writable, and try again", edit.file)
  end
  local after = config.source ---@type string?
  if (kept.created or kept.blank) and text.clean(config.source):find("^[{}%s]*$") then
    after = kept.blank
  end
  return { before = before, after = after, done = done, record = kept }
end

---@param folder string
---@return table held gives the lock back when it is closed
local function take_host_lock(folder)
  while true do
    local taken, message, code = uv.fs_mkdir(folder, PERMISSION_BITS)
    if taken then
      return async.finally(function()
        fs.rmdir(folder)
      end)
    end
    failure.check(code == "EEXIST", message)
    local touched = fs.modified_at(folder)
    if touched and math.abs(clock.now() - touched) > LOCK_STALE_MS then
      failure.check(fs.remove(folder))
    end
    uv.sleep(LOCK_POLL_MS)
  end
end

---@param staged string
---@param target string
local function copy_rights(staged, target)
  local old = uv.fs_stat(target)
  if old then
    fs.copy_access_list(target, staged)
    uv.fs_chown(staged, old.uid, old.gid) -- for root, and a file of another group
    uv.fs_chmod(staged, old.mode & PERMISSION_BITS)
  end
end

---The new text is on the disk before the last look at the old, so only a rename follows that look.
---@param target string with links resolved
---@param revision Revision
---@return boolean replaced false if the file has changed meanwhile
local function replace_if_unchanged(target, revision)
  if not revision.after then
    return document.read(target) == revision.before and failure.check(fs.unlink(target))
  end
  local staged = ("%s.%d.%s.tmp"):format(target, uv.os_getpid(), digest.uuid())
  failure.check(fs.replace(staged, revision.after, { private = true }))
  copy_rights(staged, target)
  local replaced, message = false, nil ---@type boolean?, string?
  if fs.read(target) == revision.before then
    replaced, message = fs.rename(staged, target)
  end
  fs.remove(staged)
  failure.check(replaced ~= nil, message)
  return replaced == true and failure.check(fs.sync_parent(target))
end

---@param edit ConfigEdit
---@param kept ConfigRecord?
local function remember(edit, kept)
  record.update(function(stored)
    stored.configs[edit.file] = kept
  end)
end

---@param edit ConfigEdit
---@param adding boolean
---@return boolean settled
local function attempt(edit, adding)
  local has_folder = fs.kind(filepath.parent(edit.file)) ~= nil
  local _ <close> = edit.locked and has_folder and take_host_lock(edit.file .. ".lock") or nil
  local revision = config_file.revise(edit)
  if not revision.done then
    return true
  end
  failure.check(fs.make_folder(filepath.parent(edit.file), { private = true }))
  -- A link stays one, even if nothing is at its end yet.
  local target =
    failure.check(fs.destination(edit.file), edit.file .. " is a link that leads nowhere")
  fs.remove_abandoned(target)
  if not replace_if_unchanged(target, revision) then
    return false
  end
  remember(edit, adding and revision.record or nil)
  if not revision.after and revision.record.created_folder then
    fs.rmdir(filepath.parent(edit.file)) -- fails if anything else is in it by now
  end
  return true
end

---Applies the edit to the file as it is now, which need not be as it was for the plan.
---@param edit ConfigEdit
---@param adding boolean
function config_file.apply(edit, adding)
  for _ = 1, ATTEMPTS do
    if attempt(edit, adding) then
      return
    end
  end
  failure.raise("%s keeps changing; close the program that writes it, and try again", edit.file)
end

return config_file
