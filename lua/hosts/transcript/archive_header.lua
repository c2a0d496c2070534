-- The first line of an archive whose host writes no header of its own. It has the shape of DSH's,
-- which earlier releases and plugins look for.
local json = require("base.json")
local jsonl = require("core.jsonl")

local archive_header = {}

local MAX_BYTES = 1024 * 1024

---@param header SessionHeader
---@return string line with its newline
function archive_header.render(header)
  local members = { '"type":"session"' }
  local function add(key, value)
    if value ~= nil then
      table.insert(members, ('"%s":%s'):format(key, json.encode(value)))
    end
  end
  add("harness", header.host)
  add("id", header.id)
  add("version", header.version or 0)
  add("createdAt", header.started)
  add("cwd", header.cwd)
  add("parentSession", header.parent)
  add("origin", header.subagent and "subagent" or nil)
  add("title", header.title)
  add("details", header.details and json.object(header.details))
  return "{" .. table.concat(members, ",") .. "}\n"
end

---@param line string
---@param host Host
---@return HeaderFields? fields nil unless the line heads an archive of that host's
function archive_header.read(line, host)
  if #line > MAX_BYTES or jsonl.pick(line, "harness") ~= json.encode(host.name) then
    return nil
  end
  local fields = json.decode(line) or {}
  if fields.type ~= "session" then
    return nil
  end
  return {
    id = fields.id,
    started = fields.createdAt,
    cwd = fields.cwd,
    version = fields.version,
    parent = fields.parentSession,
    subagent = fields.origin == "subagent",
    title = fields.title,
    details = fields.details,
  }
end

return archive_header
