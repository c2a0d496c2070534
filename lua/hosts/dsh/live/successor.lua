-- A handoff's new session in DSH.
local failure = require("base.failure")
local log = require("base.log")
local records = require("hosts.dsh.records")
local tables = require("base.tables")
local text = require("base.text")

local CALL_MS = 60000
local LABEL_CHARS = 8
local MAX_SUMMARY_CHARS = 120

-- The browser switches to a session whose title starts as `done` does.
local TITLES =
  { done = "↪ handoff · ", abandoned = "handoff deferred · ", failed = "handoff failed · " }

---@async
---@param client Client
---@param parent string
---@return Successor
return function(client, parent)
  local created, why_not = client:request("handoff/create", { session = parent }, CALL_MS)
  if not (created and type(created.child) == "string") then
    failure.raise("the host could not create a session: %s", why_not or "it gave no id")
  end
  ---@cast created -nil
  local successor, ids = { id = created.child }, { session = parent, child = created.child }
  local may_have_started = false

  ---A request whose failure is only a warning.
  ---@async
  ---@param method string
  ---@param params? table
  ---@return table? result
  local function ask(method, params)
    local result, problem = client:request(method, tables.merge(params or {}, ids), CALL_MS)
    if not result then
      log.warn("%s failed for session %s: %s", method, successor.id, problem)
    end
    return result
  end

  ---@async
  function successor.copy_permissions()
    return (ask("handoff/permissions") or {}).copied == true
  end

  ---@async
  function successor.select_model(route)
    ask("handoff/model", route)
  end

  ---No model sees the source. DSH stores as much of it as its log's format admits.
  ---@async
  function successor.deliver(said, lineage)
    may_have_started = true
    local source = tables.merge(lineage, {
      kind = records.HANDOFF_KIND,
      form = "notice",
      summary = text.ellipsize(said:match("[^\n]*"), MAX_SUMMARY_CHARS),
    })
    local params = tables.merge(ids, { text = said, source = source })
    local delivered, problem = client:request("handoff/deliver", params, CALL_MS)
    if not delivered then
      failure.raise("the host could not deliver the first message: %s", problem)
    end
  end

  ---DSH cannot delete a session. One that may still be working, or that shows a failure, stays in sight.
  ---@async
  function successor.finish(ending)
    local at_rest = not may_have_started
    if may_have_started and ending ~= "done" then
      at_rest = ask("handoff/cancel") ~= nil
    end
    local label = text.head(parent:gsub("^session%-", ""), LABEL_CHARS)
    ask("handoff/rename", { title = TITLES[ending] .. label })
    if ending == "abandoned" and at_rest then
      ask("handoff/hide")
    end
  end

  return successor
end
