-- How a host forwards what happens to its sessions.
local async = require("base.async")
local events = require("session.events")
local failure = require("base.failure")
local intent = require("workspace.calls.intent")
local json = require("base.json")
local params = require("base.params")
local person = require("session.person")
local tables = require("base.tables")
local text = require("base.text")

---The details of each event that a host may send.
local DETAILS = {
  started = {},
  turn_began = {},
  before_request = {
    afresh = "boolean?",
    updates = "integer?",
    window = "integer?",
    memoryTool = "boolean?",
    canWait = "boolean?",
    waitMs = "integer?",
    extraStep = "boolean?",
  },
  delivered = { receipt = "string" },
  before_tool = {
    kind = "string",
    call = "string?",
    command = "string?",
    dialect = "string?",
    cwd = "path?",
    background = "boolean?",
    files = "list?",
    patch = "string?",
  },
  after_tool = { kind = "string", call = "string?", shown = "boolean?" },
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

local WRITTEN_FILE = { path = "path", effect = "string" }
local SHOWS_NEWS = tables.set({ "turn_began", "turn_ended" })
local IS_FEATURE = tables.set(events.FEATURES)

---@param name any
local function check_feature(name)
  if not IS_FEATURE[name] then
    local known = table.concat(events.FEATURES, ", ")
    failure.usage("unknown feature %s; use one of %s", json.encode(name), known)
  end
end

---@param use table the details of `before_tool`
local function check_tool_use(use)
  if use.dialect and use.dialect ~= "bash" and use.dialect ~= "powershell" then
    failure.usage("dialect must be bash or powershell; for another shell, leave command out")
  end
  for _, file in ipairs(use.files or {}) do
    params.check(WRITTEN_FILE, file)
    if not intent.is_change(file.effect) then
      failure.usage("unknown effect %s; use one such as overwrite or edit", text.quote(file.effect))
    end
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
      if given.event == "before_tool" then
        check_tool_use(given)
      end
      if given.feature then
        check_feature(given.feature)
      end
      if SHOWS_NEWS[given.event] then
        async.spawn(person.show_waiting, session)
      end
      return json.object(events.raise(session, given.event, given, given.feature))
    end,
  },
}
