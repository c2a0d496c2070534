-- The person's own words that a handoff carries, within `handoffUserChars`.
local policy = require("policy")
local render = require("conversation.render")
local tables = require("base.tables")
local text = require("base.text")

local user_messages = {}

local CUT = "\n" .. render.CUT

---@param blocks Block[]
---@param last integer the position of the last block to look in
---@param budget integer
---@return string[] candidates those that could be carried, oldest first
---@return integer total
local function gather(blocks, last, budget)
  local all = {}
  for position = 1, last do
    tables.extend(all, blocks[position].said)
  end
  -- The first message sets the task, so its start is worth more than nothing.
  if all[1] and text.length(all[1]) > budget and budget // 2 > #CUT then
    all[1] = text.head(all[1], budget // 2 - #CUT) .. CUT
  end
  return tables.map(all, function(said)
    return text.length(said) <= budget and said or nil
  end),
    #all
end

---@param project Project
---@param blocks Block[]
---@param last integer the position of the last block to take messages from
---@return string[] carried oldest first
---@return integer left_out
function user_messages.choose(project, blocks, last)
  local room = project.settings.handoffUserChars
  local candidates, total = gather(blocks, last, room)
  if text.length(table.concat(candidates)) <= room then
    return candidates, total - #candidates
  end
  local taken = {}
  for _, position in
    ipairs(policy.decide(project, "user_messages", { messages = candidates }).order)
  do
    local said = not taken[position] and candidates[position]
    if said and text.length(said) <= room then
      taken[position], room = true, room - text.length(said)
    end
  end
  local carried = tables.map(tables.sorted_keys(taken), function(position)
    return candidates[position]
  end)
  return carried, total - #carried
end

return user_messages
