-- Claude Code has two kinds of to-do tool: TodoWrite states the whole list, and the Task tools
-- change one item at a time.
local string_or_nil = require("hosts.message").string_or_nil
local tables = require("base.tables")

local UNCONFIRMED = "unconfirmed" -- a task gets its id from the tool's result

---@param list Todo[]
---@param arguments table of a TaskUpdate
local function update(list, arguments)
  for _, todo in ipairs(list) do
    if todo.id == tostring(arguments.taskId) then
      todo.text = string_or_nil(arguments.subject) or todo.text
      todo.details = string_or_nil(arguments.description) or todo.details
      todo.status = string_or_nil(arguments.status) or todo.status
    end
  end
end

---@param list Todo[]
---@param id string
---@param subject string
local function confirm(list, id, subject)
  for _, todo in ipairs(list) do
    if todo.status == UNCONFIRMED and todo.text:match("[^\n]*") == subject then
      update(list, { taskId = id, status = "deleted" }) -- ids start again with a new list
      todo.id, todo.status = id, "pending"
      return
    end
  end
end

---@type TodoReader
local function read(list, message)
  if message.role == "tool" and message.text:find("^Task #") then
    for id, subject in message.text:gmatch("Task #(%w+) created successfully: ([^\n]*)") do
      confirm(list, id, subject)
    end
  end
  for _, call in ipairs(message.calls) do
    local arguments = call.arguments
    if call.todos then
      list = tables.joined(call.todos, {}) -- a copy, since tasks may be added
    elseif call.name == "TaskCreate" and string_or_nil(arguments.subject) then
      local details = string_or_nil(arguments.description)
      table.insert(list, { text = arguments.subject, details = details, status = UNCONFIRMED })
    elseif call.name == "TaskUpdate" then
      update(list, arguments)
    end
  end
  return list
end

return { read = read }
