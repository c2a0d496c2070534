-- What happens to a session, whatever its host. A feature subscribes in its service.lua.
-- docs/protocol/events.md says when each event that a host forwards is due.
local async = require("base.async")
local failure = require("base.failure")
local log = require("base.log")
local modules = require("base.modules")
local privacy = require("session.privacy")
local switch = require("place.switch")
local tables = require("base.tables")

---What a feature wants the model to be told. It counts as told once its receipt is `delivered`.
---@class Offer
---@field text string
---@field summary string one line, for people
---@field receipt string

---@alias Subscriber<Details> async fun(session: Session, details: Details): table?

---A tool call, as `before_tool` and `after_tool` describe it.
---@class ToolUse
---@field kind string
---@field call? string its id
---@field command? string
---@field dialect? "bash"|"powershell"
---@field cwd? string
---@field background? boolean
---@field files? { path: string, effect: Effect }[]
---@field patch? string
---@field shown? boolean its output goes to the model as it is
---@field room? HostRoom for the reason of a hold
---@field deadline? number by `clock.monotonic`: a later hold comes too late

---What a service.lua returns.
---@class Subscriptions
---@field opened? Subscriber<{}> in this engine; `session/open` answers when it returns
---@field moved? Subscriber<{}> its `cwd` has changed
---@field files_needed? Subscriber<{}> a feature is about to read the project's files
---@field found_private? Subscriber<{}> at work, for the first time in this engine
---@field closed? Subscriber<{}> the host may have gone, so ask it nothing
---@field started? Subscriber<{}>
---@field turn_began? Subscriber<{}>
---@field before_request? Subscriber<{ afresh: boolean?, canWait: boolean?, waitMs: integer?, updates: integer?, window: integer?, memoryTool: boolean?, extraStep: boolean?, maxChars: integer?, room: HostRoom?, quiet_by: number?, beside: string?, relays: table<string, true>? }> may give an Offer
---@field delivered? Subscriber<{ receipt: string }>
---@field before_tool? Subscriber<ToolUse> may give an Offer, which holds the call
---@field after_tool? Subscriber<ToolUse>
---@field turn_stopping? Subscriber<{ room: HostRoom?, quiet_by: number? }> may give an Offer, which earns another step
---@field turn_ended? Subscriber<{ seq: integer, reason: string }>
---@field idle? Subscriber<{ exiting: boolean? }>
---@field compacting? Subscriber<{}> the host is about to write a summary; only hooks tell of it
---@field compacted? Subscriber<{}>
---@field retitled? Subscriber<{}>
---@field flush? Subscriber<{}>
---@field reconnected? Subscriber<{ idle: boolean, unchanged: boolean? }>
---@field leaving? Subscriber<{ unchanged: boolean? }>
---@field ending? Subscriber<{}>
---@field input_ended? fun(client: Client) its requests that are still under way should answer soon
---@field engine_stopping? async fun() the engine exits when it returns

local events = {}

---Those that a host can turn off, in the order in which they hear of an event. A skills pass waits
---for the archive and the memory pass that have begun before it, and so learns from both.
events.FEATURES = { "workspace", "archive", "memory", "skills", "handoff" }

local IS_FEATURE = tables.set(events.FEATURES)
local BOUNDS_TURN = tables.set({ "turn_began", "turn_ended" })
local SHOWS_WORK = tables.set({ "turn_began", "before_request", "turn_ended", "reconnected" })

---@type { name: string, subscriptions: Subscriptions }[]?
local loaded

---What the features build on comes first.
---@return { name: string, subscriptions: Subscriptions }[]
local function services()
  if not loaded then
    local names = {}
    for _, name in ipairs(modules.find("^lua/(.+)/service%.lua$")) do
      if not IS_FEATURE[name] then
        table.insert(names, name)
      end
    end
    loaded = tables.filter_map(tables.extend(names, events.FEATURES), function(name)
      return { name = name, subscriptions = require(name:gsub("/", ".") .. ".service") }
    end)
  end
  return loaded
end

---Starts a task for each subscriber, and waits for them all. One that fails stops no other.
---@async
---@param event string
---@param hears? fun(service: string): boolean by default they all do
---@return table<string, table> answers by service; `{ problem }` from one that failed
local function run(event, hears, ...)
  local answers, tasks = {}, {}
  for _, service in ipairs(services()) do
    local subscriber = service.subscriptions[event]
    if subscriber and (not hears or hears(service.name)) then
      local function hear(...)
        local ok, answer = failure.try(subscriber, ...)
        if not ok then
          log.warn("%s", answer)
          answer = { problem = answer.message }
        end
        answers[service.name] = answer
      end
      table.insert(tasks, async.start(hear, ...))
    end
  end
  for _, task in ipairs(tasks) do
    task:wait()
  end
  return answers
end

---Raises one of the engine's own events. Every service hears it, since any may hold state.
---@async
---@param event "opened"|"moved"|"files_needed"|"found_private"|"closed"|"input_ended"|"engine_stopping"
---@param subject? Session|Client
function events.announce(event, subject)
  run(event, nil, subject)
end

---@param client Client
---@param features string[]
function events.turn_on_only(client, features)
  client.features = tables.set(features)
end

---@param session Session
---@param feature string
---@return boolean
function events.is_on(session, feature)
  local chosen = session.features or session.client.features
  return not chosen or chosen[feature] == true
end

---Raises an event that a host has told of. Nobody hears it where Watchkeep is switched off.
---@async
---@param session Session
---@param event string
---@param details table
---@param feature? string the only one to hear it; by default all that are on
---@return table<string, table> answers by feature
function events.raise(session, event, details, feature)
  if BOUNDS_TURN[event] or (event == "started" and session.client.uses_hooks) then
    privacy.apply_run(session, true)
    if privacy.look_again(session) then
      async.spawn(events.announce, "found_private", session)
    end
  end
  if switch.is_off(session.root) then
    return {}
  elseif SHOWS_WORK[event] then
    session.has_run = true
  end
  if event == "turn_began" or event == "idle" then
    session.is_idle = event == "idle"
  elseif event == "reconnected" then
    session.is_idle = details.idle
  end
  return run(event, function(service)
    if feature then
      return service == feature
    end
    return events.is_on(session, service)
  end, session, details)
end

return events
