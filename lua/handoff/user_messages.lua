-- The person's own words that are carried on, within `handoffUserChars` and the room there is.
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
---@field frame_chars integer what each takes besides its text

local user_messages = {}

---@param project Project
---@param all UserMessage[]
---@param max_chars? integer by default `handoffUserChars`
---@param frame_chars? integer
---@return RankedMessages
function user_messages.rank(project, all, max_chars, frame_chars)
  max_chars, frame_chars = max_chars or project.settings.handoffUserChars, frame_chars or 0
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
  if text.length(table.concat(texts)) + #texts * frame_chars > max_chars then
    local answer = policy.decide(project, "user_messages", { messages = texts })
    order = tables.filter_map(answer.order, function(choice)
      return positions[choice]
    end)
  end
  return { all = all, order = order, max_chars = max_chars, frame_chars = frame_chars }
end

---@param ranked RankedMessages
---@param last integer the position of the last block to take messages from
---@return string[] carried oldest first
---@return integer left_out
function user_messages.choose(ranked, last)
  local taken, room = {}, ranked.max_chars
  for _, position in ipairs(ranked.order) do
    local message = ranked.all[position]
    local chars = text.length(message.text) + ranked.frame_chars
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

---@param said string
---@param max_chars integer
---@return string[] lines with each sentence of a longer one on its own
local function short_lines(said, max_chars)
  local lines = {}
  for _, line in ipairs(text.lines(said)) do
    if text.length(line) > max_chars then
      tables.extend(lines, text.lines((line:gsub("([.!?]) +", "%1\n"):gsub("。", "。\n"))))
    else
      table.insert(lines, line)
    end
  end
  return lines
end

---A rule is often one line beside a pasted log, and must not be lost with it.
---@param project Project
---@param said string
---@param max_chars integer
---@param is_task boolean then as much of its start is kept as the rules leave room for
---@return string? excerpt its first line and those that state a rule; nil if none of them fits
local function excerpt_of(project, said, max_chars, is_task)
  local lines, mark = short_lines(said, max_chars), tuning.marks(project).cut
  local rules = policy.decide(project, "user_messages", { messages = lines }).rules or {}
  local taken, room = {}, max_chars - text.length(mark)
  ---@param number integer
  ---@param gap string what may have to stand before that line
  ---@return boolean is_taken
  local function take(number, gap)
    local chars = text.length(gap .. (lines[number] or "")) + 1
    if lines[number] and not taken[number] and chars <= room then
      taken[number], room = true, room - chars
    end
    return taken[number] == true
  end
  for _, number in ipairs(tables.extend({ 1 }, rules)) do
    take(number, mark .. "\n")
  end
  local following = 1
  while is_task and take(following, "") do
    following = following + 1
  end
  local kept = {}
  for number, line in ipairs(lines) do
    if taken[number] then
      table.insert(kept, line)
    elseif kept[#kept] ~= mark then
      table.insert(kept, mark)
    end
  end
  return next(taken) and table.concat(kept, "\n") or nil
end

---For a text with no summary, whose size is bounded.
---@param project Project
---@param said string[] oldest first
---@param room integer chars
---@param frame_chars integer what each takes besides its text
---@return string[] carried oldest first
---@return integer left_out
function user_messages.within(project, said, room, frame_chars)
  room = math.min(room, project.settings.handoffUserChars)
  local longest = math.floor(room * tuning.handoff(project).task_share)
  local all, last_said, total = {}, {}, 0
  for position, message in ipairs(said) do
    last_said[message], total = position, total + text.length(message) + frame_chars
  end
  for position, message in ipairs(said) do
    if position == 1 or last_said[message] == position then
      local is_too_long = total > room and text.length(message) > longest
      local excerpt = is_too_long and excerpt_of(project, message, longest, position == 1)
      table.insert(all, { text = excerpt or message, block = 0 })
    end
  end
  return user_messages.choose(user_messages.rank(project, all, room, frame_chars), 0)
end

return user_messages
