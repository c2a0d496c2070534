-- How a host forwards what happens to its sessions.
local events = require("session.events")
local failure = require("base.failure")
local json = require("base.json")
local params = require("base.params")
local tables = require("base.tables")
local text = require("base.text")

local TOOL_USE = { kind = "string", call = "string?" }

---The details of each event that a host may send.
local DETAILS = {
  started = {},
  turn_began = {},
  before_request = {
    afresh = "boolean?",
    updates = "integer?",
    window = "integer?",
    extraStep = "boolean?",
  },
  delivered = { receipt = "string" },
  before_tool = TOOL_USE,
  after_tool = TOOL_USE,
  turn_stopping = {},
  turn_ended = { seq = "integer", reason = "string" },
  idle = { exiting = "boolean?" },
  compacted = {},
  retitled = {},
  flush = {},
  reconnected = { idle = "boolean", unchanged = "boolean?" },
  leaving = { unchanged = "boolean?" },
  ending = {},
}

local IS_FEATURE = tables.set(events.FEATURES)

---@param name any
local function check_feature(name)
  if not IS_FEATURE[name] then
    local known = table.concat(events.FEATURES, ", ")
    failure.usage("unknown feature %s; use one of %s", json.encode(name), known)
  end
end

---@type table<string, Method>
return {
  ["host/features"] = {
    params = { on = "list" },
    run = function(given, _, client)
      for _, name in ipairs(given.on) do
        check_feature(name)
      end
      events.turn_on_only(client, given.on)
    end,
  },
  ["session/event"] = {
    params = { session = "session", event = "string", feature = "string?" },
    ---@async
    run = function(given, session)
      if not DETAILS[given.event] then
        local known = table.concat(tables.sorted_keys(DETAILS), ", ")
        failure.usage("unknown event %s; use one of %s", text.quote(given.event), known)
      end
      params.check(DETAILS[given.event], given)
      if given.feature then
        check_feature(given.feature)
      end
      return json.object(events.raise(session, given.event, given, given.feature))
    end,
  },
}
