-- The protocol's methods. Each other file here gives some, by name.
local modules = require("base.modules")
local tables = require("base.tables")

---Each request runs as a task of its own, started in order of arrival.
---@class Method
---@field params table<string, string> see base/params.lua; a "session" must be open
---@field run async fun(params: table, session: Session, client: Client): any the result; nil is sent as null

local methods = {}

---@return table<string, Method>
function methods.all()
  local all = {}
  for _, name in ipairs(modules.find("^lua/server/methods/(%w+)%.lua$")) do
    if name ~= "init" then
      all = tables.merge(all, require("server.methods." .. name))
    end
  end
  return all
end

return methods
