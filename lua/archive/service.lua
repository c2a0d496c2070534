local errors = require("project.errors")
local failure = require("base.failure")
local live = require("archive.live")

---@async
---@param session Session
---@param action async fun(session: Session, ...): any
---@return any? result
---@return string? problem
local function logging_failure(session, action, ...)
  local ok, result = failure.try(action, session, ...)
  if ok then
    return result
  end
  errors.record(session:project(), "session-log", ("%s: %s"):format(session.id, result))
  return nil, result.message
end

---@type Service
return {
  methods = {
    ["archive/write"] = {
      params = { session = "session", full = "boolean?" },
      ---@async
      run = function(params, session)
        if not session:project().settings.archiveEnabled then
          return { written = false }
        end
        local archive, problem =
          logging_failure(session, live.write, { log_only = not params.full })
        return { written = archive ~= nil, folder = archive and archive.folder, problem = problem }
      end,
    },
  },
  ---@async
  on_close = function(session)
    logging_failure(session, live.close)
  end,
}
