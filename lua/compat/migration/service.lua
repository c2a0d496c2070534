local migration = require("compat.migration")

---@param session Session
local function migrate(session)
  migration.ensure(session:project())
end

---@type Service
return { on_open = migrate, on_files_needed = migrate }
