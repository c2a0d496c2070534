local migration = require("compat.migration")

---@param session Session
local function migrate(session)
  migration.ensure(session:project())
end

---@type Subscriptions
return { opened = migrate, files_needed = migrate }
