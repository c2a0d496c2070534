local check = require("workspace.check")
local failure = require("base.failure")
local json = require("base.json")
local params = require("base.params")
local workspace = require("workspace")

local MAX_PATH_BYTES = 4096
local DONE = json.object({})

---@type Service
return {
  methods = {
    ["workspace/observe"] = {
      params = {
        session = "session",
        path = "string",
        alias = "string?",
        version = "string?",
        absent = "boolean?",
        wrote = "boolean?",
        remote = "boolean?",
        provisional = "boolean?",
      },
      run = function(observation, session)
        if #observation.path > MAX_PATH_BYTES then
          failure.usage("path may have at most %d bytes", MAX_PATH_BYTES)
        elseif not observation.remote then
          params.check({ path = "path" }, observation)
        elseif not observation.absent then
          params.check({ version = "string" }, observation)
        end
        workspace.tracker(session):observe(observation)
        return DONE
      end,
    },
    ["workspace/check"] = {
      params = {
        session = "session",
        full = "boolean?",
        stopping = "boolean?",
        extraStep = "boolean?",
      },
      run = function(options, session)
        local tracker = workspace.tracker(session)
        local before = tracker.coverage
        local result = check(tracker, session:project(), options)
        if tracker.coverage ~= before then
          workspace.publish_coverage(session.root)
        end
        return result
      end,
    },
    ["workspace/ack"] = {
      params = { session = "session", receipt = "string?" },
      run = function(given, session)
        return { acknowledged = workspace.tracker(session):acknowledge(given.receipt) }
      end,
    },
    ["workspace/turn"] = {
      params = { session = "session", running = "boolean" },
      run = function(given, session)
        local tracker = workspace.tracker(session)
        tracker:set_turn(given.running)
        if given.running then
          return DONE
        end
        workspace.publish_coverage(session.root)
        return { saved = workspace.save(session, tracker) }
      end,
    },
    ["workspace/shell"] = {
      params = { session = "session", running = "boolean" },
      run = function(given, session)
        local tracker = workspace.tracker(session)
        tracker.shell:mark(tracker, given.running, session:project().settings)
        return DONE
      end,
    },
    ["workspace/compacted"] = {
      params = { session = "session" },
      run = function(_, session)
        workspace.tracker(session).reminder = { kind = "compacted" }
        return DONE
      end,
    },
    ["workspace/unwatch"] = {
      params = { session = "session" },
      run = function(_, session)
        workspace.unwatch(session)
        return DONE
      end,
    },
  },
  ---@async
  on_open = function(session)
    if session.watch then
      workspace.watch(session, session.running).watched:wait()
      workspace.publish_coverage(session.root)
    end
  end,
  on_move = workspace.follow,
  on_close = workspace.unwatch,
  on_input_end = workspace.stop_waiting,
}
