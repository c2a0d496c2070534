-- What a session is working on, noted as its conversation joins the backlog. The call that writes
-- the working context is shown whatever of it an earlier call has taken.
local render = require("session.render")
local tables = require("base.tables")
local tuning = require("policy.tuning")

---@class TaskRequest
---@field seq integer
---@field text string
---@field is_reflected? boolean a working context has been written since

---@class CarriedTask
---@field requests TaskRequest[] the person's first and last messages since the last working context

local task = {}

-- Kept beyond what a call is shown, so that patterns approved later find a secret across that cut.
local EXTRA_CHARS = 1000

---@param project Project
---@param carried CarriedTask?
---@param messages PendingMessage[] the new ones
---@return CarriedTask
function task.note(project, carried, messages)
  carried = carried or { requests = {} }
  local limits = tuning.memory(project)
  for _, message in ipairs(messages) do
    if message.role == "user" then
      local requests = carried.requests
      local said = render.shorten(project, message.text, limits.task_request_chars + EXTRA_CHARS)
      table.insert(requests, { seq = message.seq, text = said })
      if #requests > limits.task_requests then
        table.remove(requests, requests[1].is_reflected and 1 or 2)
      end
    end
  end
  return carried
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
  if carried then
    carried.requests = tables.filter(carried.requests, stands)
  end
end

---@param project Project
---@param carried CarriedTask?
---@param first PendingMessage of the excerpt
---@param as_data fun(source: string): string
---@return EarlierTask? earlier nil if the excerpt shows all of it
function task.before(project, carried, first, as_data)
  local requests = tables.filter_map(carried and carried.requests or {}, function(request)
    local is_over = request.is_reflected and first.role == "user"
    if request.seq >= first.seq or is_over then
      return nil
    end
    return render.shorten(project, as_data(request.text), tuning.memory(project).task_request_chars)
  end)
  return requests[1] and { requests = requests }
end

return task
