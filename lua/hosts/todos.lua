-- An agent's to-do list, whichever host's tool keeps it.
local table_or_empty = require("hosts.message").table_or_empty
local tables = require("base.tables")

---@class Todo
---@field text string
---@field status string "pending" and "in_progress" are open
---@field id? string where the tool changes single items
---@field details? string

---Gives the list as it is after one more message. It may change the one that it is given.
---@alias TodoReader fun(list: Todo[], message: Message): Todo[]

local todos = {}

local OPEN = tables.set({ "pending", "in_progress" })

---@param items any the argument of a tool that states the whole list at each call
---@param key string of an item's text
---@return Todo[]? list nil if the argument is no list, so that the call has changed nothing
function todos.stated(items, key)
  if type(items) ~= "table" then
    return nil
  end
  return tables.filter_map(items, function(logged)
    local item = table_or_empty(logged)
    if type(item[key]) ~= "string" then
      return nil
    end
    return { text = item[key], status = type(item.status) == "string" and item.status or "pending" }
  end)
end

---For a host whose tool states the whole list at each call.
---@type TodoReader
function todos.last_stated(list, message)
  for _, call in ipairs(message.calls) do
    list = call.todos or list
  end
  return list
end

---@param list Todo[]
---@return Todo[]
function todos.open(list)
  return tables.filter(list, function(todo)
    return OPEN[todo.status]
  end)
end

return todos
