local job = require("base.job")
local offer = require("authoring.offer")

---@type Operation
return {
  summary = "Turn the project's scripts off again",
  callers = "person",
  terminal = false, -- there it is `policy trust --revoke`
  slash = { "policy revoke", aliases = { "policy trust --revoke" } },
  run = function(_, call)
    if call.session then
      offer.record(call.session, {})
    end
    local names = job.run("policy.trust", "revoke", call.project.root)
    return { data = { approved = {}, changes = {}, revoked = names } }
  end,
  describe = function(data)
    if not data.revoked[1] then
      return "None of this project's scripts was approved."
    end
    return ("Off until approved again: %s."):format(table.concat(data.revoked, ", "))
  end,
}
