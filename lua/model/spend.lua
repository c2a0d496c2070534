-- The tokens that Watchkeep's own model calls cost a project, in one ledger a UTC day. Lines are
-- only appended, so processes need no lock. A call is charged for its input before it starts and
-- put right afterwards, so that one cut off by a crash still counts.
local clock = require("base.clock")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local json = require("base.json")
local state = require("place.state")
local storage = require("place.storage")
local tables = require("base.tables")

local spend = {}

local DAYS_KEPT = 31
local MAX_LEDGER_BYTES = 16 * 1024 * 1024
local OPTIONS = { private = true, unsynced = true }

---@param project Project
---@return string
local function todays_ledger(project)
  return ("%s/spend/%s.jsonl"):format(project.state_dir, clock.date())
end

---Throws if the ledger cannot be written: an uncounted call would escape the daily cap. For a call
---about to be made it also throws if the result could not be stored, so that it is not paid for.
---@param project Project
---@param entry { purpose: Purpose, calls: integer, tokens: integer }
function spend.record(project, entry)
  local obstacle = entry.calls > 0 and storage.obstacle_by_trial(project, entry.purpose)
  if obstacle then
    failure.raise("no model call was made, as its result could not be stored: %s", obstacle)
  end
  local ledger = todays_ledger(project)
  if not fs.kind(ledger) then
    failure.check(fs.make_folder(filepath.parent(ledger), OPTIONS))
    state.prune(filepath.parent(ledger), DAYS_KEPT)
  end
  failure.check(fs.log_line(ledger, json.encode(tables.merge(entry, { ts = clock.iso() }))))
end

---@param project Project
---@return { calls: integer, tokens: integer, limit: integer, problem: string? }
function spend.today(project)
  local total = { calls = 0, tokens = 0, limit = project.settings.maxDailyTokens }
  local content, message, code = fs.read(todays_ledger(project), MAX_LEDGER_BYTES)
  if code == "EFBIG" then
    total.problem = message .. ", so automatic passes wait; delete it"
  end
  for line in (content or ""):gmatch("[^\n]+") do
    local entry = json.decode(line)
    if type(entry) == "table" then
      total.calls, total.tokens = total.calls + entry.calls, total.tokens + entry.tokens
    end
  end
  total.tokens = math.max(0, total.tokens) -- a correction can land just after midnight
  return total
end

---@param project Project
---@return string? reason why automatic passes must wait for tomorrow, if so
function spend.exhausted(project)
  local today = spend.today(project)
  if today.tokens >= today.limit then
    return ("today's %d tokens have reached maxDailyTokens (%d)"):format(today.tokens, today.limit)
  end
  return today.problem
end

return spend
