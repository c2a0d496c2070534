local failure = require("base.failure")
local filepath = require("base.filepath")
local json = require("base.json")
local observe = require("workspace.reads.observe")
local params = require("base.params")
local switch = require("place.switch")
local versions = require("workspace.reads.versions")
local workspace = require("workspace")

local MAX_PATH_BYTES = 4096
local DONE = json.object({})

---@type table<string, Method>
return {
  ["workspace/observe"] = {
    params = {
      session = "session",
      path = "string",
      alias = "string?",
      version = "string?",
      absent = "boolean?",
      wrote = "boolean?",
      remote = "boolean?",
      partial = "boolean?",
      provisional = "boolean?",
    },
    run = function(observation, session)
      if #observation.path > MAX_PATH_BYTES then
        failure.usage("path may have at most %d bytes", MAX_PATH_BYTES)
      elseif not observation.remote then
        params.check({ path = "path" }, observation)
        observation.path = filepath.native(observation.path)
        observation.alias = observation.alias and filepath.native(observation.alias)
        observation.version = observation.version and versions.from_host(observation.version)
      elseif not observation.absent then
        params.check({ version = "string" }, observation)
      end
      if not switch.is_off(session.root) then
        observe.tool(workspace.tracker(session), observation)
      end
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
    ---@async
    run = function(options, session)
      return workspace.check(session, options)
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
    ---@async
    run = function(given, session)
      if not given.running then
        return workspace.end_turn(session)
      end
      workspace.begin_turn(session)
      return DONE
    end,
  },
  ["workspace/shell"] = {
    params = { session = "session", running = "boolean", call = "string?" },
    ---@async
    run = function(given, session)
      local calls, use = workspace.tracker(session).calls, { kind = "shell", call = given.call }
      if given.running then
        calls:begin(use)
      else
        calls:finish(use)
      end
      return DONE
    end,
  },
  ["workspace/compacted"] = {
    params = { session = "session" },
    run = function(_, session)
      workspace.remind_of_compaction(session)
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
}
