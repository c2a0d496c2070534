-- Keeps a copy of others' work before a call that may destroy it, and finds out whether it did.
local Reads = require("workspace.reads")
local authorship = require("workspace.authorship")
local baselines = require("workspace.baselines")
local failure = require("base.failure")
local intent = require("workspace.intent")
local job = require("base.job")
local log = require("base.log")
local record = require("workspace.record")
local snapshot = require("workspace.snapshot")
local stakes = require("workspace.stakes")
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

---@param call Call
---@return Stake[] those in which it may destroy something of others'
function losses.at_risk(call)
  return tables.filter(call.stakes, function(stake)
    local is_within_reach = assert(call.intent).opaque
      or stake.effect ~= nil and intent.can_destroy(stake.effect)
    return is_within_reach and stakes.is_others(stake) and stake.state.version
  end)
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
    if #paths < (stakes.is_by_product(stake) and MAX_BY_PRODUCTS or MAX_COPIES) then
      table.insert(paths, stake.path)
    end
  end
  local writer = assert(tracker.writer)
  local by = { host = writer.host, session = writer.session }
  return paths[1] and with_copies(project, "take", paths, by) or {}
end

---@param stake Stake
---@param call Call
---@param keeps boolean? whether the edit is still in the file, if the contents tell
---@return boolean
local function is_worth_naming(stake, call, keeps)
  if not stake.unseen or stake.warned or stakes.is_by_product(stake) or stake.effect == "move" then
    return false
  elseif stake.git or stake.effect and intent.replaces(stake.effect) then
    return true
  end
  -- What a git move takes away is in a commit, or the guard would have known of it.
  return keeps == false and not call.claims[stake.path]
end

---@async
---@param tracker Tracker
---@param project Project
---@param call Call one that has ended
function losses.reckon(tracker, project, call)
  if not call.at_risk[1] then
    return
  end
  local writer_of, kept, dropped, named = record.writers(project.root), {}, {}, 0
  for _, stake in ipairs(call.at_risk) do
    local copy, version = call.copies[stake.path], stat.version(stake.path)
    local now = version ~= stake.state.version
      and Reads.examine({ path = stake.path, secret = stake.secret }, version)
    local writer = now and writer_of(stake.path, now.version)
    local keeps = not now or snapshot.same(stake.state, now) or nil
    keeps = keeps or baselines.keeps(stake.base, stake.state, now --[[@as Snapshot]])
    if keeps or writer and not tracker:is_writer(writer) then
      dropped[#dropped + 1] = copy
    else
      kept[#kept + 1] = copy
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
  if kept[1] or dropped[1] then
    with_copies(project, "settle", kept, dropped)
  end
end

return losses
