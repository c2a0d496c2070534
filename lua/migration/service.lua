local migration = require("migration")

---@type Service
return {
  on_open = function(session)
    migration.ensure(session:project())
  end,
}
