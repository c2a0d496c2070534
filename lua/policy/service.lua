local decisions = require("policy.decisions")

---@type Subscriptions
return { opened = decisions.defer_writes, engine_stopping = decisions.flush }
