local catalog = require("operation.catalog")
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local TERMINAL_LIMIT = 50

---@param change { time: string, action: string, path: string, host: string?, session: string? }
---@return string
local function describe_change(change)
  local author = "author unknown"
  if change.session then
    author = text.trim(("%s session %s"):format(change.host or "", change.session))
  end
  return ("%s  %-8s  %s  %s"):format(
    change.time,
    change.action,
    text.quote(change.path),
    text.escape(author)
  )
end

---@type Operation
return {
  summary = "List who changed which file, newest first",
  details = "Shows what sessions have written, and the changes by others that a session noticed.",
  parameters = {
    { name = "path", type = "string?", terminal = "[PATH]", help = "Only this file or folder" },
    {
      name = "limit",
      type = "integer?",
      terminal = "--limit N",
      help = ("Show up to N changes (default: %d, or all with --json)"):format(TERMINAL_LIMIT),
      default = { terminal = TERMINAL_LIMIT },
      parse = catalog.parse_count,
    },
  },
  callers = "anyone",
  work = "blocking",
  json = { changes = {} },
  run = function(arguments, call)
    if arguments.limit and arguments.limit < 1 then
      failure.usage("--limit takes a whole number from 1 up")
    end
    local root, typed_path = call.project.root, require("place.typed_path")
    local scope = arguments.path and typed_path.resolve(root, arguments.path) or root
    local all = require("workspace.record.listing")(require("base.fs").real_path(scope))
    local changes = tables.filter_map(tables.first(all, arguments.limit or #all), function(entry)
      return {
        path = typed_path.shown(root, entry.path),
        action = entry.action,
        time = require("base.clock").iso(entry.time),
        host = entry.host,
        session = entry.session,
      }
    end)
    return { data = { changes = changes }, extra = #all - #changes }
  end,
  describe = function(data, _, left_out)
    local lines = tables.filter_map(data.changes, describe_change)
    if left_out > 0 then
      local more = text.count(left_out, "earlier change")
      table.insert(lines, ("And %s; --limit shows more."):format(more))
    end
    return lines[1] and table.concat(lines, "\n") or "No change is recorded."
  end,
}
