-- A handoff's new session in DSH.
local failure = require("base.failure")
local log = require("base.log")
local records = require("hosts.dsh.records")
local tables = require("base.tables")
local text = require("base.text")
local titles = require("hosts.dsh.titles")

local CALL_MS = 60000
local MAX_SUMMARY_CHARS = 120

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
  local parent_title = type(created.parentTitle) == "string" and created.parentTitle or nil
  local origin = { id = parent, title = parent_title }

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

  ---@async
  function successor.copy_goal()
    ask("handoff/goal")
  end

  ---No model sees the source. DSH stores as much of it as its log's format admits.
  ---@async
  function successor.deliver(said, lineage)
    may_have_started, origin.first_words = true, (lineage.userMessages or {})[1]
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
    local title = titles.of_successor(ending, origin)
    local is_titled = ask("handoff/rename", { title = title }) ~= nil
    if ending == "abandoned" and at_rest then
      ask("handoff/hide")
    end
    return is_titled and title or nil
  end

  return successor
end
