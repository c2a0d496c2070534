local async = require("base.async")
local collect = require("memory.collect")
local errors = require("project.errors")
local failure = require("base.failure")
local fs = require("base.fs")
local job = require("base.job")
local journal = require("memory.journal")
local memory = require("memory")
local pass = require("memory.pass")
local schedule = require("memory.schedule")
local tables = require("base.tables")
local uv = require("luv")

local TRIGGERS = tables.set({ "idle", "open", "end" })
-- A migration that waits for a lock must not hold up the first request.
local MIGRATION_WAIT_MS = 1000

---Taken before the memory is read, so that a write in between shows at the next step.
---@param project Project
---@return string
local function version_of(project)
  -- ctime, since a copy can restore the size and the mtime of what it replaces.
  local stat = uv.fs_stat(memory.path(project))
  local rendering = stat
    and ("%d:%d:%d.%d"):format(stat.ino, stat.size, stat.ctime.sec, stat.ctime.nsec)
  return ("%s %s"):format(fs.stamp(journal.path(project)), rendering)
end

---@param name "whole"|"changes"
---@param project Project
---@return table
local function brief(name, project, ...)
  local version = { version = version_of(project) }
  return tables.merge(version, job.run("memory.briefing", name, project, ...))
end

---@param params { window: integer? }
---@return integer?
local function window_of(params)
  if params.window and params.window < 1 then
    failure.usage("window must be a positive number of tokens")
  end
  return params.window
end

---@type Service
return {
  methods = {
    ["memory/briefing"] = {
      params = { session = "session", updates = "integer?", window = "integer?" },
      ---@async
      run = function(params, session)
        local project = session:project()
        async.start(session.prepare_files, session):wait(MIGRATION_WAIT_MS)
        return brief("whole", project, params.updates or 0, window_of(params))
      end,
    },
    ["memory/version"] = {
      params = { session = "session" },
      run = function(_, session)
        return { version = version_of(session:project()) }
      end,
    },
    ["memory/changes"] = {
      params = { session = "session", known = "string", window = "integer?" },
      run = function(params, session)
        return brief("changes", session:project(), params.known, window_of(params))
      end,
    },
    ["memory/consolidate"] = {
      params = { session = "session", trigger = "string" },
      ---@async
      run = function(params, session)
        if not TRIGGERS[params.trigger] then
          failure.usage("trigger must be open, idle or end")
        end
        local result = schedule.consolidate(session, params.trigger)
        return { outcome = result.outcome, detail = result.detail }
      end,
    },
    ["memory/busy"] = {
      params = { session = "session" },
      run = function(_, session)
        schedule.wake(session)
      end,
    },
    ["memory/collect"] = {
      params = { session = "session" },
      ---@async
      run = function(_, session)
        local project = session:project()
        if project.settings.autoConsolidate and not session.subagent then
          local ok, problem = failure.try(collect, session)
          if not ok then
            errors.record(project, "memory", problem)
          end
        end
      end,
    },
  },
  on_close = schedule.wake,
  ---@async
  on_stop = function()
    pass.settled()
  end,
}
