local document = require("memory.document")
local scopes = require("memory.scopes")
local tables = require("base.tables")
local text = require("base.text")
local timeline = require("memory.timeline")

local AUTHORS = {
  pass = "by a pass",
  tool = "by an agent",
  share = "shared",
  worktree = "copied for the other worktrees",
  review = "accepted after review",
  add = "added",
  forget = "forgotten",
  restore = "restored",
  edit = "edited by hand",
  checkout = "merged from git",
  file = "as first found",
  journal = "as first found",
  rotation = "as the journal was rotated",
}

---@param entry Entry
---@return { id: string, text: string }
local function as_data(entry)
  return { id = entry.id, text = entry.text }
end

---@type Operation
return {
  summary = "List the changes, newest first",
  parameters = {
    { name = "limit", type = "integer?", help = "Only the newest", default = { slash = 20 } },
  },
  callers = "anyone",
  work = "blocking",
  json = { changes = {} },
  slash = { "memory log" },
  run = function(arguments, call)
    local all, changes = timeline.read(scopes.read(call.project)), {}
    local oldest = math.max(1, #all - (arguments.limit or #all) + 1)
    for _, change in ipairs(timeline.differences(all, oldest)) do
      table.insert(changes, 1, {
        number = change.number,
        scope = change.layer.store.scope,
        time = change.record.ts,
        by = change.record.by,
        session = change.record.session,
        added = tables.filter_map(change.added, as_data),
        removed = tables.filter_map(change.removed, as_data),
      })
    end
    return { data = { changes = changes }, extra = { has_earlier = oldest > 1 } }
  end,
  describe = function(data, _, extra)
    local lines = {}
    for _, change in ipairs(data.changes) do
      local head = { change.number, change.time or "unknown time", AUTHORS[change.by] }
      if change.session then
        table.insert(head, "in " .. change.session)
      end
      if change.scope ~= "team" then
        table.insert(head, ("(%s)"):format(change.scope))
      end
      table.insert(lines, text.escape(table.concat(head, "  ")))
      for _, entry in ipairs(change.removed) do
        table.insert(lines, document.item("  - ", ("%s  [%s]"):format(entry.text, entry.id)))
      end
      for _, entry in ipairs(change.added) do
        table.insert(lines, document.item("  + ", entry.text))
      end
    end
    if extra.has_earlier then
      table.insert(lines, "`watchkeep memory log` lists the earlier changes too.")
    end
    return lines[1] and table.concat(lines, "\n") or "No change is recorded yet."
  end,
}
