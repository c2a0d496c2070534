---@type Subscriptions
return { engine_stopping = require("workspace.record.upkeep").flush }
