local clock = require("base.clock")
local context = require("memory.context")
local document = require("memory.document")
local ledger = require("memory.ledger")
local patch = require("memory.patch")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")

---@param project Project
---@param reply table as in the data
---@param entries table<string, Entry>
---@return string
local function describe_held(project, reply, entries)
  local head = "Reply %d, of %s in %s, is held: %s"
  if reply.by == "tool" then
    head = "Request %d, of %s by the agent in %s, is held: %s"
  end
  local lines = { head:format(reply.number, reply.time, text.escape(reply.session), reply.reason) }
  if reply.scope then
    table.insert(lines, "  Scope: " .. reply.scope)
  end
  for _, operation in ipairs(tables.joined(reply.retire, reply.revise)) do
    local entry = entries[operation.id]
    if entry then
      local reason = operation.reason and "  (" .. operation.reason .. ")" or ""
      table.insert(lines, document.item("  - ", entry.text .. reason))
    end
    if entry and operation.text then
      table.insert(lines, document.item("  + ", operation.text))
    end
  end
  for _, addition in ipairs(reply.add) do
    local section = addition.section and addition.section .. ": " or ""
    table.insert(lines, document.item("  + ", section .. addition.text))
  end
  if reply.context then
    table.insert(lines, document.item("  = ", text.trim(context.render(project, reply.context))))
  end
  return table.concat(lines, "\n")
end

---@type Operation
return {
  summary = "Show the changes to the memory that are held for review",
  callers = "person", -- they were held to keep them from an agent
  work = "blocking",
  json = { held = {} },
  slash = { "memory review" },
  run = function(_, call)
    local entries = document.by_id(scopes.read(call.project).entries)
    local held = tables.filter_map(ledger.read(call.project).held, function(reply)
      return tables.merge(patch.of(reply.operations), {
        number = reply.number,
        time = clock.iso(reply.at),
        session = reply.session,
        reason = reply.reason,
        context = reply.context,
        by = reply.by,
        scope = reply.scope,
      })
    end)
    return { data = { held = held }, extra = entries }
  end,
  describe = function(data, call, entries)
    if #data.held == 0 then
      return "No reply is held for review."
    end
    local blocks = tables.filter_map(data.held, function(reply)
      return describe_held(call.project, reply, entries)
    end)
    return table.concat(blocks, "\n") .. "\nApply a reply with accept, or discard it with reject."
  end,
}
