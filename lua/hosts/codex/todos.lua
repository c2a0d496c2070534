-- Codex's `update_plan` states the whole list at each call.
local script = require("hosts.codex.script")
local todos = require("hosts.todos")

---The steps of the last plan that a script writes out, in either order of their two keys.
---@param source string JavaScript
---@return table[]? items nil if it has none
local function written_out(source)
  local items, item = nil, {}
  for _, field in ipairs(script.fields(source)) do
    local key, value = field.key, field.text
    if key == "plan" then
      item = { starts_plan = true }
    elseif (key == "step" or key == "status") and value then
      item[key] = value
    end
    if item.step and item.status then
      items = not item.starts_plan and items or {}
      table.insert(items, item)
      item = {}
    end
  end
  return items
end

---@type TodoReader
local function read(list, message)
  for _, call in ipairs(message.calls) do
    if call.kind == "todo" then
      local source = call.arguments.script
      local items = type(source) == "string" and written_out(source) or call.arguments.plan
      list = todos.stated(items, "step") or list
    end
  end
  return list
end

return { read = read }
