-- Every feature's lua/<feature>/service.lua.
local async = require("base.async")
local modules = require("base.modules")
local tables = require("base.tables")

---@class Method
---@field params table<string, string> see server/params.lua; a "session" must be open
---@field run async fun(params: table, session: Session, client: Client): any the result; nil is sent as null

---Each method and hook runs as a task of its own, started in order of arrival.
---@class Service
---@field methods? table<string, Method>
---@field on_open? async fun(session: Session) `session/open` answers when it returns
---@field on_files_needed? async fun(session: Session) a feature is about to read the project's files
---@field on_move? async fun(session: Session) its `cwd` has changed
---@field on_close? async fun(session: Session) also runs for each open session at the end of input
---@field on_settings? async fun() the host's settings have changed
---@field on_input_end? fun() requests that are still under way should answer soon
---@field on_stop? async fun() the last hook: the engine exits when it returns

local services = {}

---@type Service[]?
local loaded

---@return Service[]
local function all()
  loaded = loaded
    or tables.map(modules.find("^lua/(.+)/service%.lua$"), function(name)
      return (require(name:gsub("/", ".") .. ".service"))
    end)
  return loaded
end

---@param part "methods"
---@return table<string, any>
function services.collect(part)
  return tables.merge(table.unpack(tables.map(all(), function(service)
    return service[part]
  end)))
end

---Runs a hook of every feature and waits for them. One that fails is logged and stops no other.
---@async
---@param hook "on_open"|"on_files_needed"|"on_move"|"on_close"|"on_settings"|"on_input_end"|"on_stop"
---@param session? Session
function services.announce(hook, session)
  local tasks = tables.map(all(), function(service)
    return service[hook] and async.spawn(service[hook], session)
  end)
  for _, task in ipairs(tasks) do
    task:wait()
  end
end

return services
