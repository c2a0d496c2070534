-- The person's own words that a handoff carries, within `handoffUserChars`.
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class UserMessage
---@field text string uncut
---@field block integer the position of its block, or of the handoff that passed it down

---@class RankedMessages
---@field all UserMessage[] oldest first
---@field order integer[] the positions in `all` of those that may be carried, most wanted first
---@field max_chars integer

local user_messages = {}

---@param project Project
---@param all UserMessage[]
---@return RankedMessages
function user_messages.rank(project, all)
  local max_chars = project.settings.handoffUserChars
  -- The first message sets the task, so its start is worth more than nothing.
  local mark = "\n" .. tuning.marks(project).cut
  local start_chars = math.floor(max_chars * tuning.handoff(project).task_share) - text.length(mark)
  if all[1] and text.length(all[1].text) > max_chars and start_chars > 0 then
    all[1].text = text.head(all[1].text, start_chars) .. mark
  end
  local positions, texts = {}, {}
  for position, message in ipairs(all) do
    if text.length(message.text) <= max_chars then
      table.insert(positions, position)
      table.insert(texts, message.text)
    end
  end
  local order = positions
  if text.length(table.concat(texts)) > max_chars then
    local answer = policy.decide(project, "user_messages", { messages = texts })
    order = tables.filter_map(answer.order, function(choice)
      return positions[choice]
    end)
  end
  return { all = all, order = order, max_chars = max_chars }
end

---@param ranked RankedMessages
---@param last integer the position of the last block to take messages from
---@return string[] carried oldest first
---@return integer left_out
function user_messages.choose(ranked, last)
  local taken, room = {}, ranked.max_chars
  for _, position in ipairs(ranked.order) do
    local message = ranked.all[position]
    local chars = text.length(message.text)
    if message.block <= last and chars <= room and not taken[position] then
      taken[position], room = true, room - chars
    end
  end
  local carried, left_out = {}, 0
  for position, message in ipairs(ranked.all) do
    if taken[position] then
      table.insert(carried, message.text)
    elseif message.block <= last then
      left_out = left_out + 1
    end
  end
  return carried, left_out
end

return user_messages
