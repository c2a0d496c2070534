-- Keeps a copy of others' work before a call that may destroy it, and finds out whether it did.
local authorship = require("workspace.authorship")
local baselines = require("workspace.reads.baselines")
local digest = require("core.digest")
local failure = require("base.failure")
local fs = require("base.fs")
local inspection = require("workspace.reads.inspection")
local intent = require("workspace.calls.intent")
local job = require("base.job")
local log = require("base.log")
local record = require("workspace.record")
local snapshot = require("workspace.snapshot")
local stakes = require("workspace.guard.stakes")
local stat = require("core.stat")
local tables = require("base.tables")

---An edit that the session destroyed without having seen it.
---@class Loss
---@field before? Snapshot
---@field after Snapshot
---@field kept boolean `watchkeep recover` has the file as it was then

local losses = {}

local MAX_COPIES, MAX_BY_PRODUCTS = 500, 20 -- for one call, which waits for them
local MAX_NAMED = 50

---@param call OpenCall
---@return Stake[] those in which it may destroy something of others'
function losses.at_risk(call)
  return tables.filter(call.stakes, function(stake)
    local is_within_reach = call.intent.opaque
      or stake.effect ~= nil and intent.can_destroy(stake.effect)
    return stake.older or is_within_reach and stakes.is_others(stake) and stake.state.version
  end)
end

---A copy of what took a lost edit's place would stand before the edit in `watchkeep recover`.
---@param tracker Tracker
---@param stake Stake
---@return boolean
local function is_remains(tracker, stake)
  return tracker.guard.remains[stake.path] == stake.state.version
end

---@async
---@param project Project
---@param action "take"|"settle"
---@return any result nil if it failed, which must not fail the call
local function with_copies(project, action, ...)
  local ok, result = failure.try(job.run_ahead, "workspace.copies", action, project, ...)
  if not ok then
    log.rarely("copies", 600000, "cannot keep copies of files: %s", result)
  end
  return ok and result or nil
end

---@async
---@param tracker Tracker
---@param project Project
---@param at_risk Stake[]
---@return table<string, string> copies by path
function losses.copy(tracker, project, at_risk)
  local paths = {}
  for _, stake in ipairs(at_risk) do
    local has_room = #paths < (stakes.is_by_product(stake) and MAX_BY_PRODUCTS or MAX_COPIES)
    if has_room and not is_remains(tracker, stake) then
      table.insert(paths, stake.path)
    end
  end
  local writer = assert(tracker.writer)
  local by = { host = writer.host, session = writer.session }
  return paths[1] and with_copies(project, "take", paths, by) or {}
end

---@async
---@param project Project
---@param copies string[]
function losses.drop_copies(project, copies)
  if copies[1] then
    with_copies(project, "settle", {}, copies, {})
  end
end

---For a call that may or may not have run. What it may have destroyed is kept, and not named.
---@async
---@param project Project
---@param call OpenCall
function losses.abandon(project, call)
  local kept, dropped = {}, {}
  for _, stake in ipairs(call.at_risk) do
    local ids = stat.version(stake.path) == stake.state.version and dropped or kept
    ids[#ids + 1] = call.copies[stake.path]
  end
  if kept[1] or dropped[1] then
    with_copies(project, "settle", kept, dropped, {})
  end
end

---For a file whose content is not kept. Of one too large to read, only the size is known.
---@param stake Stake
---@param now Snapshot
---@return boolean
local function has_only_grown(stake, now)
  local size, new_size = snapshot.size(stake.state.version), snapshot.size(now.version)
  local was = snapshot.digest(stake.state)
  if new_size <= size then
    return false
  elseif not was then
    return not (stake.git or stake.older or stake.effect and intent.can_destroy(stake.effect))
  end
  return digest.sha256(fs.read_part(stake.path, 0, size) or "") == was
end

---@param stake Stake
---@param now Snapshot
---@return boolean? nil if there is no telling
local function keeps_edit(stake, now)
  if snapshot.same(stake.state, now) then
    return true
  elseif stake.state.content and now.content then
    return baselines.keeps(stake.base, stake.state, now)
  end
  return has_only_grown(stake, now)
end

---@param stake Stake
---@param call OpenCall
---@param keeps boolean? whether the edit is still in the file, if that can be told
---@return boolean
local function is_worth_naming(stake, call, keeps)
  local is_meant = stake.warned and (stake.git or stake.effect)
  if not stake.unseen or is_meant or stakes.is_by_product(stake) or stake.effect == "move" then
    return false
  elseif stake.git or stake.effect and intent.replaces(stake.effect) then
    return true
  end
  -- What a git move takes away is in a commit, or the guard would have known of it. And a program
  -- that is run again replaces its own earlier output.
  local is_run_again = stake.edit and stake.edit.doubtful
  return keeps == false and not call.claims[stake.path] and not is_run_again
end

---@async
---@param tracker Tracker
---@param project Project
---@param call OpenCall one that has ended
function losses.reckon(tracker, project, call)
  if not call.at_risk[1] then
    return
  end
  local writer_of, named = record.writers(project.root), 0
  local kept, dropped, minor = {}, {}, {}
  for _, stake in ipairs(call.at_risk) do
    local copy, version = call.copies[stake.path], stat.version(stake.path)
    local now = version ~= stake.state.version
      and inspection.examine({ path = stake.path, secret = stake.secret }, version)
    local writer = now and writer_of(stake.path, now.version)
    local keeps = not now or keeps_edit(stake, now)
    if keeps or writer and not tracker:is_writer(writer) then
      dropped[#dropped + 1] = copy
    elseif is_remains(tracker, stake) then
      tracker.guard.remains[stake.path] = version
    else
      local ids = stakes.is_by_product(stake) and minor or kept
      ids[#ids + 1] = copy
      tracker.guard:spend_warning(stake)
      if copy and not (stake.edit and stake.edit.doubtful) then
        tracker.guard.remains[stake.path] = version
      end
      if named < MAX_NAMED and is_worth_naming(stake, call, keeps) then
        named = named + 1
        tracker.lost[stake.name] = {
          name = stake.name,
          action = authorship.action(true, version ~= false),
          shell = call.kind == "shell",
          lost = { before = stake.base, after = stake.state, kept = copy ~= nil },
        }
      end
    end
  end
  if kept[1] or dropped[1] or minor[1] then
    with_copies(project, "settle", kept, dropped, minor)
  end
end

return losses
