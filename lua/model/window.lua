-- Keeps a call within the model's context window: prompt and reply together. Sizes are in tokens,
-- by `text.tokens`.
local failure = require("base.failure")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class Prompt
---@field system string
---@field prompt string

---How a known window is divided.
---@class Room
---@field route Route
---@field prompt integer for the system prompt and the message together
---@field reply integer the least that the reply gets

local window = {}

local LEAST_MATERIAL = 512 -- with less, a call could not get through any conversation
local SHRINK = 0.9 -- further than the excess, so that a few tries are enough

window.OWN_REMEDY = "give its true window with `watchkeep model use … --window TOKENS`, "
  .. "or choose a model with a larger one"

---@param route Route whose window is too small
---@return string
function window.remedy(route)
  if route.own then
    return window.OWN_REMEDY
  end
  return "set provider and model to a model with a larger window, "
    .. "or correct this one's contextWindow in the host's settings"
end

---@param asked Prompt
---@return integer
function window.size_of(asked)
  return text.tokens(asked.system) + text.tokens(asked.prompt)
end

---@param project Project
---@param route Route
---@return number
local function usable(project, route)
  if not route.window then
    return math.huge
  end
  return route.window - math.ceil(route.window * tuning.window(project).margin_share)
end

---@param project Project
---@param route Route
---@param asked Prompt
---@return number tokens infinite if the window is unknown
function window.left_for_reply(project, route, asked)
  return usable(project, route) - window.size_of(asked)
end

---The output cap that the settings and the model allow, whatever the window.
---@param settings Settings
---@param route Route
---@param need? integer what the reply may take
---@return integer
function window.cap(settings, route, need)
  local wanted = math.max(settings.maxTokens, math.min(need or 0, settings.maxOutputTokens))
  return math.min(wanted, route.max_tokens or wanted)
end

---@param project Project
---@param route Route
---@param need? integer what the reply may take
---@param expected? integer the reply's usual size, if it is always a long one
---@return Room? room nil if the window is unknown
function window.room(project, route, need, expected)
  if not route.window then
    return nil
  end
  local limits = tuning.window(project)
  local for_long_reply = math.min(expected or 0, route.window * limits.long_reply_share)
  local share =
    math.max(limits.least_reply_tokens, route.window * limits.reply_share, for_long_reply)
  local reply = math.min(window.cap(project.settings, route, need), math.floor(share))
  return { route = route, prompt = math.max(0, usable(project, route) - reply), reply = reply }
end

---@param room Room
---@param fixed integer
local function refuse(room, fixed)
  failure.raise(
    "no call was made: the %d-token context window of %s is too small, since the instructions "
      .. "alone take about %d tokens and the reply needs %d; %s",
    room.route.window,
    text.printable(room.route.model),
    fixed,
    room.reply,
    window.remedy(room.route)
  )
end

---How much material a prompt can hold. Throws a failure with the remedy if that is next to none.
---@param room Room?
---@param compose fun(spare: integer?): Prompt with about `spare` tokens of material; all, for nil
---@param filled? number the share of the room to fill, if not all
---@return integer? spare nil if all of it fits
function window.spare(room, compose, filled)
  filled = filled or 1
  if not room or window.size_of(compose(nil)) <= room.prompt * filled then
    return nil
  end
  local fixed = window.size_of(compose(0))
  local available = room.prompt - fixed
  if available < LEAST_MATERIAL then
    return refuse(room, fixed)
  end
  -- Escapes, and whatever a script puts around the material, show only in the result.
  local spare = math.max(LEAST_MATERIAL, math.floor(available * filled))
  while spare >= LEAST_MATERIAL // 2 do
    local used = window.size_of(compose(spare)) - fixed
    if used <= available then
      return spare
    end
    spare = math.floor(spare * available / used * SHRINK)
  end
  return refuse(room, fixed)
end

---Divides tokens evenly among parts. What one does not want goes to the others.
---@param total integer
---@param wants integer[]
---@return integer[] shares
function window.share(total, wants)
  local order, shares = {}, {}
  for position in ipairs(wants) do
    order[position] = position
  end
  table.sort(order, function(a, b)
    return wants[a] < wants[b]
  end)
  for rank, position in ipairs(order) do
    shares[position] = math.min(wants[position], total // (#order - rank + 1))
    total = total - shares[position]
  end
  return shares
end

return window
