-- The goal, the to-dos and the commands as a handoff's message lists them. The next handoff reads
-- them back from that message, so they are passed on in any host and on any machine.
local framing = require("model.framing")
local tables = require("base.tables")
local text = require("base.text")

---@class Lists
---@field goal? Goal
---@field todos Todo[] the open ones
---@field commands string[] those that worked, the latest first

local lists = {}

---@param said string
---@return string
local function item(said)
  return "- " .. said:gsub("\n", "\n  ")
end

---@param goal Goal?
---@return string[] items
function lists.of_goal(goal)
  if not goal then
    return {}
  end
  local items = { ("[%s] %s"):format(goal.status, goal.objective), goal.reason }
  return tables.filter_map(items, item)
end

---@param todos Todo[]
---@return string[] items
function lists.of_todos(todos)
  return tables.filter_map(todos, function(todo)
    local id = todo.id and "#" .. todo.id .. " " or ""
    local said = ("[%s] %s%s"):format(todo.status, id, todo.text)
    if todo.details and todo.details ~= "" and todo.details ~= todo.text then
      said = said .. "\n" .. todo.details
    end
    return item(said)
  end)
end

---@param commands string[]
---@return string[] items
function lists.of_commands(commands)
  return tables.filter_map(commands, item)
end

---@param tag string
---@param said string
---@return string[] items as they were before they were listed
local function items_in(tag, said)
  local listed = ("\n" .. (framing.contents(tag, said)[1] or "")):gsub("\n%- ", "\xFF")
  local items = {}
  for found in listed:gmatch("\xFF([^\xFF]*)") do
    table.insert(items, (found:gsub("\n  ", "\n")))
  end
  return items
end

---@param handoff Message
---@return Lists
function lists.read(handoff)
  local said = text.clean(handoff.text)
  -- Earlier releases did not escape these tags in the tool output that follows.
  said = said:sub(1, said:find("\n<recent-conversation>\n", 1, true) or -1)
  local goal = items_in("session-goal", said)
  local goal_status, objective = (goal[1] or ""):match("^%[(%S+)%] (.*)$")
  return {
    goal = goal_status and { status = goal_status, objective = objective, reason = goal[2] },
    todos = tables.filter_map(items_in("open-todos", said), function(listed)
      local status, rest = listed:match("^%[(%S+)%] (.*)$")
      return status and { status = status, text = rest }
    end),
    commands = items_in("worked-commands", said),
  }
end

return lists
