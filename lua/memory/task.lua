-- What a session is working on, noted as its conversation joins the backlog. The call that writes
-- the working context is shown whatever of it an earlier call has taken.
local hosts = require("hosts")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local todos = require("hosts.todos")
local tuning = require("policy.tuning")

---@class TaskRequest
---@field seq integer
---@field text string
---@field is_reflected? boolean a working context has been written since

---All of it is redacted.
---@class CarriedTask
---@field requests TaskRequest[] the person's first and last messages since the last working context
---@field goal? { seq: integer, objective: string, status: string }
---@field todos? { seq: integer, list: Todo[] } with the message from which on the list can be followed

local task = {}

-- Kept beyond what a call is shown, so that patterns approved later find a secret across that cut.
local EXTRA_CHARS = 1000
local TODOS_KEPT = 50

---@param project Project
---@param said string redacted
---@return string
local function kept(project, said)
  return render.shorten(project, said, tuning.memory(project).task_request_chars + EXTRA_CHARS)
end

---@param project Project
---@param carried CarriedTask?
---@param messages PendingMessage[] the new ones
---@return CarriedTask
function task.note(project, carried, messages)
  carried = carried or { requests = {} }
  local requests = carried.requests
  for _, message in ipairs(messages) do
    if message.goal and message.goal.objective == "" then
      carried.goal = nil
    elseif message.goal then
      local objective = kept(project, message.goal.objective)
      carried.goal = { seq = message.seq, objective = objective, status = message.goal.status }
    elseif message.role == "user" then
      table.insert(requests, { seq = message.seq, text = kept(project, message.text) })
      if #requests > tuning.memory(project).task_requests then
        table.remove(requests, requests[1].is_reflected and 1 or 2)
      end
    end
  end
  return carried
end

---Some hosts change a list an item at a time, so their own reader follows the messages as logged.
---@param project Project
---@param carried CarriedTask
---@param host string its name
---@param logged { seq: integer, message: Message }[] the new ones
function task.follow_todos(project, carried, host, logged)
  local read = (hosts.find(host) or {}).todos or todos.last_stated
  local followed = carried.todos or { list = {} }
  for _, each in ipairs(logged) do
    local before = followed.list
    local was_empty = not before[1]
    followed.list = read(before, each.message)
    if was_empty or followed.list ~= before then
      followed.seq = each.seq
    end
  end
  followed.list = tables.filter_map(tables.last(followed.list, TODOS_KEPT), function(todo)
    local said, status = redact.text(project, todo.text), redact.text(project, todo.status)
    return { id = todo.id, text = kept(project, said), status = kept(project, status) }
  end)
  carried.todos = followed.list[1] and followed
end

---The working context now stands for the requests, but the last one's turn may go on.
---@param carried CarriedTask?
---@param last_seq integer that it was written from
---@return CarriedTask?
function task.reflect(carried, last_seq)
  local requests = carried and carried.requests or {}
  while requests[2] and requests[2].seq <= last_seq do
    table.remove(requests, 1)
  end
  if requests[1] and requests[1].seq <= last_seq then
    requests[1].is_reflected = true
  end
  return carried
end

---@param carried CarriedTask?
---@param stands fun(noted: { seq: integer }): boolean
function task.keep_only(carried, stands)
  if not carried then
    return
  end
  carried.requests = tables.filter(carried.requests, stands)
  if carried.goal and not stands(carried.goal) then
    carried.goal = nil
  end
  if carried.todos and not stands(carried.todos) then
    carried.todos = nil
  end
end

---@param project Project
---@param carried CarriedTask
---@param first PendingMessage of the excerpt
---@param as_data fun(source: string): string
---@param max_tokens integer? for all of it
---@return EarlierTask? earlier nil if the excerpt shows all of it
function task.before(project, carried, first, as_data, max_tokens)
  local requests = tables.filter(carried.requests, function(request)
    return request.seq < first.seq and not (request.is_reflected and first.role == "user")
  end)
  local goal, open = nil, {}
  if carried.goal and carried.goal.seq < first.seq then
    goal = carried.goal
  end
  if carried.todos and carried.todos.seq < first.seq then
    open = tables.first(todos.open(carried.todos.list), tuning.memory(project).task_todos)
  end
  local count = #requests + #open + (goal and 1 or 0)
  if count == 0 then
    return nil
  end
  ---@param said string
  ---@return string
  local function shown(said)
    said = render.shorten(project, as_data(said), tuning.memory(project).task_request_chars)
    return max_tokens and render.shorten_to_tokens(project, said, max_tokens // count) or said
  end
  return {
    requests = tables.filter_map(requests, function(request)
      return shown(request.text)
    end),
    goal = goal and { objective = shown(goal.objective), status = as_data(goal.status) },
    todos = tables.filter_map(open, function(todo)
      return shown(todo.text)
    end),
  }
end

return task
