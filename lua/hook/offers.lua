-- Puts the features' offers into a hook's reply.
local events = require("session.events")

local offers = {}

---@param session Session
---@param reply Reply
---@param part "context"|"refusal"|"continuation"
---@param offer Offer? or a feature's problem
local function add(session, reply, part, offer)
  if offer and offer.receipt then
    ---@async
    reply:add(part, offer.text, function()
      events.raise(session, "delivered", { receipt = offer.receipt })
    end)
  end
end

---What is due before the model's next request.
---@async
---@param session Session
---@param reply Reply
---@param features string[]
function offers.before_request(session, reply, features)
  for _, feature in ipairs(features) do
    if events.is_on(session, feature) then
      add(session, reply, "context", events.raise(session, "before_request", {}, feature)[feature])
    end
  end
end

---@async
---@param session Session
---@param _ HookCall
---@param reply Reply gets a continuation if the turn should go on
function offers.at_stop(session, _, reply)
  add(session, reply, "continuation", events.raise(session, "turn_stopping", {}).workspace)
end

return offers
