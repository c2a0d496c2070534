local document = require("memory.document")
local sharing = require("memory.sharing")
local tables = require("base.tables")
local text = require("base.text")

---@type Operation
return {
  summary = "Put what only this clone remembers into the team's MEMORY.md",
  parameters = {
    { name = "ids", type = "string?", terminal = "[ID…]", help = "Only these entries" },
  },
  callers = "person", -- it changes tracked files, and reaches the whole team
  work = "blocking",
  json = { changed = false, shared = {} },
  slash = { "memory share [<id>…]" },
  run = function(arguments, call)
    local ids = {}
    for id in (arguments.ids or ""):gmatch("[^%s,]+") do
      table.insert(ids, id)
    end
    local shared, warning = sharing.share(call.project, call.session_id, ids)
    local data = { changed = shared[1] ~= nil, warning = warning }
    data.shared = tables.filter_map(shared, sharing.as_data)
    return { data = data, extra = { was_asked_for_all = ids[1] == nil } }
  end,
  describe = function(data, _, extra)
    if not data.changed then
      return extra.was_asked_for_all and "Nothing is unshared." or "The team already has that."
    end
    local lines = { ("Shared %s:"):format(text.count(#data.shared, "change")) }
    for _, change in ipairs(data.shared) do
      if change.removed then
        table.insert(lines, document.item("  - ", change.removed.text))
      end
      if change.added then
        table.insert(lines, document.item("  + ", change.added.text))
      end
    end
    table.insert(lines, "To pass that on, `git add .agents/memory` and commit.")
    if data.warning then
      table.insert(lines, ("Note: %s."):format(data.warning))
    end
    return table.concat(lines, "\n")
  end,
}
