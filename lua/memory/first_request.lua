-- Gets what other sessions have said into the memory before a session's first request, if that can
-- be done soon. What cannot is left to the briefing's statements.
local async = require("base.async")
local checkout = require("place.checkout")
local job = require("base.job")
local schedule = require("memory.schedule")
local tuning = require("policy.tuning")

local first_request = {}

local COLLECT_MS = 250 -- well within a hook's time

---@type table<Session, true>
local in_turn = setmetatable({}, { __mode = "k" })
---@type table<Session, true> those whose first turn in this engine is over
local under_way = setmetatable({}, { __mode = "k" })
---@type table<Session, Future|false> the pass that each has asked for
local passes = setmetatable({}, { __mode = "k" })

---@param session Session
function first_request.turn_began(session)
  in_turn[session] = true
end

---@param session Session
function first_request.turn_ended(session)
  in_turn[session], under_way[session] = nil, true
end

---@param session Session
---@return boolean
function first_request.is_opening(session)
  return not under_way[session]
end

---A turn's conversation is otherwise stored at its end, and the person may not wait for that.
---@async
---@param session Session
local function collect_from_others(session)
  local main_root, collecting = checkout.main_of(session.root), {}
  for other in pairs(in_turn) do
    if other ~= session and not other.closed and checkout.main_of(other.root) == main_root then
      table.insert(collecting, async.spawn(schedule.keep_for_later, other))
    end
  end
  for _, future in ipairs(collecting) do
    future:wait()
  end
end

---Starts the pass that is due. Only its first call for a session does anything.
---@async
---@param session Session
---@return integer? wait_ms how long that pass is worth waiting for; nil if there is none
function first_request.prepare(session)
  local project = session:project()
  local is_first = passes[session] == nil and not under_way[session]
  if not is_first or session.subagent or not project.settings.autoConsolidate then
    return nil
  end
  passes[session] = false
  async.spawn(collect_from_others, session):wait(COLLECT_MS)
  local summary = job.run_ahead("memory.backlog", "summary", project, session.id)
  if not schedule.can_catch_up(summary) then
    return nil
  end
  passes[session] = async.spawn(schedule.catch_up, session)
  local wait_ms = tuning.memory(project).first_request_ms
  return wait_ms > 0 and wait_ms or nil
end

---@async
---@param session Session
---@param wait_ms integer
function first_request.await_pass(session, wait_ms)
  local pass = passes[session]
  if pass then
    pass:wait(wait_ms)
  end
end

return first_request
