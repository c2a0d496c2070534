-- The new session, from its creation until it has taken over or been undone.
local failure = require("base.failure")
local log = require("base.log")
local tables = require("base.tables")
local text = require("base.text")

---@class Child
---@field id string
---@field private parent Session
---@field private started boolean its first message may have reached it
local Child = {}
Child.__index = Child

local children = {}

local CALL_MS = 60000
local LABEL_CHARS = 8

-- The browser switches to a session whose title starts as `done` does.
local TITLES =
  { done = "↪ handoff · ", abandoned = "handoff deferred · ", failed = "handoff failed · " }

---@async
---@param parent Session
---@return Child
function children.create(parent)
  local created, problem = parent.client:request("handoff/create", { session = parent.id }, CALL_MS)
  if not (created and type(created.child) == "string") then
    failure.raise("the host could not create a session: %s", problem or "it gave no id")
  end
  ---@cast created -nil
  return setmetatable({ id = created.child, parent = parent, started = false }, Child)
end

---A host call whose failure is only a warning.
---@async
---@private
---@param method string
---@param params? table
---@return table? result
function Child:try(method, params)
  params = tables.merge(params or {}, { session = self.parent.id, child = self.id })
  local result, problem = self.parent.client:request(method, params, CALL_MS)
  if not result then
    log.warn("%s failed for session %s: %s", method, self.id, problem)
  end
  return result
end

---@async
---@return boolean copied
function Child:copy_permissions()
  return (self:try("handoff/permissions") or {}).copied == true
end

---@async
---@param route Route
function Child:select_model(route)
  self:try("handoff/model", route)
end

---@async
---@param message { text: string, source: table }
function Child:deliver(message)
  self.started = true
  local params = tables.merge(message, { session = self.parent.id, child = self.id })
  local delivered, problem = self.parent.client:request("handoff/deliver", params, CALL_MS)
  if not delivered then
    failure.raise("the host could not deliver the first message: %s", problem)
  end
end

---DSH cannot delete a session. One that may still be working, or that shows a failure, stays in sight.
---@async
---@param ending "done"|"abandoned"|"failed"
function Child:finish(ending)
  local at_rest = ending ~= "done" and (not self.started or self:try("handoff/cancel"))
  local label = text.head(self.parent.id:gsub("^session%-", ""), LABEL_CHARS)
  self:try("handoff/rename", { title = TITLES[ending] .. label })
  if ending == "abandoned" and at_rest then
    self:try("handoff/hide")
  end
end

return children
