-- Puts the features' offers into a hook's reply, each worded to the room that is left in it.
local Outbox = require("hook.outbox")
local clock = require("base.clock")
local dialect = require("hook.dialect")
local events = require("session.events")
local relays = require("hook.relays")
local rooms = require("hosts.hooks.room")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")
local work = require("hook.work")

local offers = {}

local AFTER_NOTICE = { "handoff", "skills", "memory" }
local SEPARATOR = "\n\n"
local REPLY_MS = 20 -- before the deadline, for handing the reply over
local WORDING_MS = 250 -- before the deadline, for wording a notice
local BARELY_MS = 10 -- enough for the watcher to catch up
local MAX_HEADLINE_CHARS = 150 -- of a refusal whose whole reason goes as context
local HEADLINE_ROOM = 500 -- enough for it where bytes are counted, too

---@param session Session
---@param reply Reply
---@return HostRoom
local function room_in(session, reply)
  local room = dialect.of(session).room
  local said = (reply.refusal or "") .. (reply.context and reply.context .. SEPARATOR or "")
  return rooms.less(room, rooms.measure(room, said))
end

---@async
---@param session Session
---@param event string
---@param details table
---@param feature string
---@return Offer? offer nil also if the feature failed
local function ask(session, event, details, feature)
  local answer = events.is_on(session, feature)
    and events.raise(session, event, details, feature)[feature]
  return answer and answer.receipt and answer or nil
end

---@param session Session
---@param reply Reply
---@param part "context"|"continuation"
---@param offer Offer
local function add_notice(session, reply, part, offer)
  ---@async
  reply:add(part, offer.text, function()
    Outbox.of(session):note_printed(session, offer, dialect.of(session).tells_of_steps)
  end)
end

---@async
---@param reply Reply
---@param action async fun()
local function within_deadline(reply, action)
  work.start(action):wait(reply.deadline - REPLY_MS - clock.monotonic())
end

---A check that is too large for one hook would be so for each, so its notice is kept for the next.
---@async
---@param session Session
---@param reply Reply
---@param details { room: HostRoom, quiet_by: number?, beside: string?, relays: table? }
local function offer_notice(session, reply, details)
  local outbox = Outbox.of(session)
  local printed = outbox.printed
  details.quiet_by = details.quiet_by or reply.deadline - WORDING_MS
  ---@async
  within_deadline(reply, function()
    local offer = ask(session, "before_request", details, "workspace")
    if outbox.printed == printed then -- else another hook has told the same changes meanwhile
      outbox.late = offer
    end
  end)
  local offer = outbox.late
  if offer and rooms.excess(details.room, offer.text) <= 0 then
    add_notice(session, reply, "context", offer)
  end
end

---@async
---@param session Session
---@param reply Reply
---@param feature string one that words its offer to `maxChars`
local function offer_to_size(session, reply, feature)
  local room = room_in(session, reply)
  for _, chars in ipairs(rooms.sizes_to_try(room)) do
    local offer = chars > 0 and ask(session, "before_request", { maxChars = chars }, feature)
    if not offer then
      return
    elseif offer.text == "" then
      return Outbox.deliver(session, offer)
    elseif rooms.excess(room, offer.text) <= 0 then
      ---@async
      return reply:add("context", offer.text, function()
        Outbox.deliver(session, offer)
      end)
    end
  end
end

---What is due before the model's next request.
---@async
---@param session Session
---@param reply Reply
---@param notice "whole"|"short"|"none" how much of the room a notice may take, ahead of the memory
function offers.before_request(session, reply, notice)
  ---@async
  Outbox.of(session):in_turn(reply, function()
    local room = room_in(session, reply)
    if notice == "whole" then
      offer_notice(session, reply, { room = room, relays = relays.foresee(session) })
    elseif notice == "short" then
      local size = math.floor(room.size * tuning.notice(session:project()).opening_share)
      offer_notice(session, reply, { room = { size = size, unit = room.unit } })
    end
    for _, feature in ipairs(AFTER_NOTICE) do
      offer_to_size(session, reply, feature)
    end
  end)
end

---A script can catch a refusal and drop its reason, so there the reason goes as context too.
---@param session Session
---@param reply Reply
---@param hold Queued
local function add_hold(session, reply, hold)
  local hooks, outbox, refusal = dialect.of(session), Outbox.of(session), hold.text
  if not hooks.tells_of_steps and not tables.by_key(outbox.queued, "text")[hold.text] then
    reply:add("context", hold.text)
    if rooms.measure(hooks.room, hold.text) > hooks.room.size // 4 then -- leave room for a notice
      refusal = text.ellipsize(hold.text:match("[^\n]+"), MAX_HEADLINE_CHARS)
    end
  end
  ---@async
  reply:add("refusal", refusal, function()
    outbox:note_printed(session, hold, false)
  end)
end

---@async
---@param session Session
---@param use ToolUse
---@param reply Reply gets a refusal if the guard holds the call
function offers.before_tool(session, use, reply)
  local hooks = dialect.of(session)
  local details = tables.merge(use, {
    room = rooms.less(hooks.room, HEADLINE_ROOM),
    deadline = reply.deadline - REPLY_MS,
  })
  local hold = ask(session, "before_tool", details, "workspace")
  if hold then
    add_hold(session, reply, tables.merge(hold, { use = use }))
  end
  -- No hook follows a call that is refused, fails or is left running, so this may be the step's last.
  -- It hardly waits for quiet, since the guard would miss what changed meanwhile.
  if not hooks.tells_of_steps then
    ---@async
    Outbox.of(session):in_turn(reply, function()
      offer_notice(session, reply, {
        room = room_in(session, reply),
        beside = hold and hold.receipt,
        quiet_by = clock.monotonic() + BARELY_MS,
      })
    end)
  end
end

---The coming request carries what was printed for it, so a held call may be repeated from now on.
---@async
---@param session Session
---@param call HookCall
---@param reply Reply gets a reason that the host has replaced, as with another hook's
function offers.carry(session, call, reply)
  local refusal_of = dialect.of(session).calls().refusal_of
  for _, offer in ipairs(Outbox.of(session):take_queued()) do
    local given = offer.use and refusal_of and refusal_of(call, offer.use.call)
    if not given or given:find(offer.text, 1, true) then
      Outbox.deliver(session, offer)
    elseif rooms.excess(room_in(session, reply), offer.text) <= 0 then
      add_notice(session, reply, "context", offer)
    end
  end
end

---@param use ToolUse
---@return string
local function target_of(use)
  return use.command or use.patch or assert(use.files)[1].path
end

---Where no hook tells of a request, only the repeat of a held call shows that its reason has arrived.
---@async
---@param session Session
---@param use ToolUse a call that is being announced
function offers.carry_on_trust(session, use)
  local outbox = Outbox.of(session)
  for _, offer in ipairs(outbox:take_queued()) do
    if offer.use and target_of(offer.use) ~= target_of(use) then
      table.insert(outbox.queued, offer)
    else
      Outbox.deliver(session, offer)
    end
  end
end

---@param session Session whose conversation was compacted before a request carried these
function offers.forget_queued(session)
  Outbox.of(session):take_queued()
end

---@param session Session
function offers.renew_extra_steps(session)
  local outbox = Outbox.of(session)
  outbox.blocks, outbox.has_blocked = 0, false
end

---The workspace counts its extra steps by turn, but a turn that another hook continues looks like a
---new one. So they are counted here too, and an engine that has not seen them all allows no more.
---@async
---@param session Session
---@param call HookCall
---@param reply Reply gets a continuation if the turn should go on
function offers.at_stop(session, call, reply)
  local outbox = Outbox.of(session)
  if not (call.is_continued or outbox.has_blocked) then
    outbox.blocks = 0
  end
  outbox.has_blocked = false
  if not outbox.blocks or outbox.blocks >= session:project().settings.maxExtraSteps then
    return
  end
  ---@async
  outbox:in_turn(reply, function()
    local offer
    ---@async
    within_deadline(reply, function()
      local details = { room = room_in(session, reply), quiet_by = reply.deadline - WORDING_MS }
      offer = ask(session, "turn_stopping", details, "workspace")
    end)
    if offer then
      outbox.blocks, outbox.has_blocked = outbox.blocks + 1, true
      add_notice(session, reply, "continuation", offer)
    end
  end)
end

return offers
