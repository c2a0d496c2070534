-- The person's own words that are carried on, within `handoffUserChars` and the room there is.
local excerpt = require("handoff.excerpt")
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class UserMessage
---@field text string uncut
---@field block integer the position of its message, or of the handoff that passed it down
---@field short? string what is carried if the whole does not fit

---@class RankedMessages
---@field all UserMessage[] oldest first
---@field order integer[] the positions in `all` of those that may be carried, most wanted first
---@field max_chars integer
---@field frame_chars integer what each takes besides its text

local user_messages = {}

---@param said UserMessage[]
---@return UserMessage[] copies of the first, and of each other where it was said last
local function without_repeats(said)
  local last_said, distinct = {}, {}
  for position, message in ipairs(said) do
    last_said[message.text] = position
  end
  for position, message in ipairs(said) do
    if position == 1 or last_said[message.text] == position then
      table.insert(distinct, { text = message.text, block = message.block })
    end
  end
  return distinct
end

---@param project Project
---@param said UserMessage[] oldest first
---@param room? integer chars, where there are fewer than `handoffUserChars`
---@param frame_chars? integer
---@return RankedMessages
function user_messages.rank(project, said, room, frame_chars)
  local ranked = {
    all = without_repeats(said),
    order = {},
    max_chars = math.min(room or math.maxinteger, project.settings.handoffUserChars),
    frame_chars = frame_chars or 0,
  }
  local total = 0
  for position, message in ipairs(ranked.all) do
    ranked.order[position] = position
    total = total + text.length(message.text) + ranked.frame_chars
  end
  if total <= ranked.max_chars then
    return ranked
  end

  local longest = math.floor(ranked.max_chars * tuning.handoff(project).task_share)
  local positions, texts = {}, {}
  for position, message in ipairs(ranked.all) do
    if text.length(message.text) > longest then
      message.short = excerpt.of(project, message.text, longest, position == 1)
    end
    if text.length(message.short or message.text) <= ranked.max_chars then
      table.insert(positions, position)
      table.insert(texts, message.short or message.text)
    end
  end
  local answer = policy.decide(project, "user_messages", { messages = texts })
  ranked.order = tables.filter_map(answer.order, function(choice)
    return positions[choice]
  end)
  return ranked
end

---A long message first takes only the room of its excerpt, so that it pushes out no rule.
---@param ranked RankedMessages
---@param last? integer the position of the last message to take them from
---@return string[] carried oldest first
---@return integer left_out
function user_messages.choose(ranked, last)
  last = last or math.maxinteger
  local taken, room = {}, ranked.max_chars
  for _, position in ipairs(ranked.order) do
    local message = ranked.all[position]
    local chars = text.length(message.short or message.text) + ranked.frame_chars
    if message.block <= last and chars <= room and not taken[position] then
      taken[position], room = message.short or message.text, room - chars
    end
  end
  for _, position in ipairs(ranked.order) do
    local whole = ranked.all[position].text
    local more_chars = taken[position] and text.length(whole) - text.length(taken[position])
    if more_chars and more_chars <= room then
      taken[position], room = whole, room - more_chars
    end
  end
  local carried, left_out = {}, 0
  for position, message in ipairs(ranked.all) do
    if taken[position] then
      table.insert(carried, taken[position])
    elseif message.block <= last then
      left_out = left_out + 1
    end
  end
  return carried, left_out
end

return user_messages
