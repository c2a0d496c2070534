local todos = require("hosts.todos")

---@type TodoReader
return function(list, message)
  for _, call in ipairs(message.calls) do
    if call.kind == "todo" then
      list = todos.stated(call.arguments.todos, "content") or list
    end
  end
  return list
end
