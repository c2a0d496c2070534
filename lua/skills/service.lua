local pass = require("skills.pass")
local turns = require("skills.turns")

---@async
---@param session Session
---@return SkillOutcome
local function offer_pass(session)
  turns.count_new(session)
  return pass.run(session, false)
end

---@type Subscriptions
return {
  idle = offer_pass,
  ---@async
  ending = function(session)
    if session:may_have_run() then
      return offer_pass(session)
    end
  end,
}
