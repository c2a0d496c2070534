-- Finds the copies that are worth having, and puts one back. All of this blocks.
local copies = require("workspace.copies")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local holders = require("place.holders")
local record = require("workspace.record")
local shelf = require("workspace.copies.shelf")
local stat = require("core.stat")
local uv = require("luv")

local recovery = {}

local OTHERS_BITS = tonumber("077", 8)

---@param copy KeptCopy
---@return boolean
local function is_in_place(copy)
  local content = stat.read(copy.path, copy.bytes)
  return content ~= nil and digest.sha256(content) == copy.digest
end

---It writes nothing.
---@param scope string a file or a folder, as `copies.place_of` gives it
---@return KeptCopy[] whole newest first
---@return KeptCopy[] damaged
function recovery.find(scope)
  local whole, damaged = {}, {}
  for _, holder in ipairs(holders.around(scope)) do
    for _, copy in ipairs(shelf.list(holder)) do
      -- One that is unsettled and still in place was taken for a call that did no harm, so far.
      if filepath.within(copy.path, scope) and (copy.is_settled or not is_in_place(copy)) then
        table.insert(shelf.content(copy) and whole or damaged, copy)
      end
    end
  end
  table.sort(whole, function(a, b)
    return a.serial > b.serial
  end)
  return whole, damaged
end

---@param copy KeptCopy
---@return string
function recovery.content(copy)
  return (failure.check(shelf.content(copy), "that copy has just been removed; try again"))
end

---@param copy KeptCopy
---@param staged string a new file beside the original's place
local function stage(copy, staged)
  local is_private = copy.mode & OTHERS_BITS == 0
  failure.check(fs.append(staged, "", { private = is_private, unsynced = true }))
  fs.copy_access_list(copy.path, staged)
  -- Before the content, and writable until that is in. Some file systems have no modes to set.
  uv.fs_chmod(staged, copy.mode | tonumber("200", 8))
  failure.check(fs.append(staged, recovery.content(copy)))
  uv.fs_chmod(staged, copy.mode)
end

---The copy stays unsettled, so after a kill before the rename it does not pass for the newest.
---@param project Project
---@param path string
---@return string id
local function keep_present(project, path)
  local ids, problems = copies.take(project, { path }, {})
  local id, problem = ids[path], problems[path]
  if id then
    problem = select(2, shelf.sync(id))
    holders.sync_folder(filepath.parent(id))
  end
  if problem then
    failure.raise(
      "%s was left as it is, since no copy of it can be kept (%s). Move it away first, "
        .. "or leave out --restore and send the output to a file",
      path,
      problem
    )
  end
  return id
end

---@param project Project
---@param copy KeptCopy
---@param staged string
---@return string? id of the copy of what it replaced
local function put_in_place(project, copy, staged)
  stage(copy, staged)
  local before = fs.stamp(copy.path)
  local id = before and keep_present(project, copy.path)
  if fs.stamp(copy.path) ~= before then
    failure.raise("%s is being changed, and was left as it is; try again", copy.path)
  end
  failure.check(fs.rename(staged, copy.path))
  return id
end

---@param folder string
---@return boolean
local function leads_through_link(folder)
  while not (filepath.is_top(folder) or uv.fs_readlink(folder)) do
    folder = filepath.parent(folder)
  end
  return not filepath.is_top(folder)
end

---Puts a copy back atomically. What it replaces becomes the newest copy of that path.
---@param project Project
---@param copy KeptCopy
---@return "created"|"modified"|nil action nil if the file has that content already
function recovery.restore(project, copy)
  local folder = filepath.parent(copy.path)
  if is_in_place(copy) then
    return nil
  elseif leads_through_link(folder) then
    failure.raise(
      "a folder on the way to %s is now a link, and nothing is written through it. "
        .. "Move it away first, or leave out --restore and send the output to a file",
      copy.path
    )
  end
  failure.check(fs.make_folder(folder))
  local stem = filepath.join(folder, ".watchkeep-restore")
  fs.remove_abandoned(stem)
  local staged = ("%s.%d.%s.tmp"):format(stem, uv.os_getpid(), digest.uuid())
  local ok, id = failure.try(put_in_place, project, copy, staged)
  if not ok then
    fs.unlink(staged)
    error(id, 0)
  end
  fs.sync_parent(copy.path)
  local action = id and "modified" or "created"
  copies.settle(project, { id }, {})
  local entry = { path = copy.path, action = action, digest = copy.digest, rewritten = true }
  record.add_and_sync(project.root, { entry })
  return action
end

return recovery
