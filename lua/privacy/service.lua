local async = require("base.async")
local job = require("base.job")
local person = require("session.person")
local wording = require("privacy.wording")

---@type table<Future, true>
local under_way = {}

---A variable or a parent has made it private, or another process has, perhaps during a write.
---@async
---@param session Session
local function erase_and_tell(session)
  local project = session:project()
  person.tell(project, wording.notice(session.id), session)
  local report = job.run("privacy", "make", project, session.id)
  if report.erased[1] or report.learned[1] or report.candidates[1] or report.problems[1] then
    person.tell(project, wording.made(report), session)
  end
end

---@type Subscriptions
return {
  ---@async
  found_private = function(session)
    if not session.subagent then
      local task = async.spawn(erase_and_tell, session)
      under_way[task] = true
      task:wait()
      under_way[task] = nil
    end
  end,
  ---@async
  engine_stopping = function()
    while next(under_way) do
      local task = assert(next(under_way))
      task:wait()
      under_way[task] = nil
    end
  end,
}
