local pass = require("skills.pass")
local reach = require("skills.reach")
local turns = require("skills.turns")

---@async
---@param session Session
---@return SkillOutcome
local function offer_pass(session)
  turns.count_new(session)
  reach.share(session)
  return pass.run(session, false)
end

---@type Subscriptions
return {
  opened = reach.open,
  turn_began = reach.look_again,
  before_request = reach.offer,
  delivered = function(session, details)
    reach.knowledge:confirm(session, details.receipt)
  end,
  compacted = function(session)
    reach.knowledge:start_afresh(session)
  end,
  idle = offer_pass,
  ---@async
  ending = function(session)
    reach.knowledge:leave(session)
    if session:may_have_run() then
      return offer_pass(session)
    end
  end,
}
