-- The text of the memory folder's .gitignore.
local fs = require("base.fs")
local tables = require("base.tables")
local text = require("base.text")

local ignore_file = { MAX_BYTES = 1024 * 1024 }

local HEADER = "# project-context: local artifacts, do not commit"
local IGNORED = {
  "*.memory-backup-*",
  "errors.log",
  "*.lock",
  "*.steal",
  "*.broken-*",
  "memory.jsonl",
  "memory-log-*.jsonl",
  "memory.jsonl.*.tmp",
  "autolearn-state.json",
}
-- One person's working state. A team that already has the file may have chosen to commit them.
local IGNORED_IN_NEW_FILE = { "CONTEXT.md", "HANDOFF.md", "*.tmp" }

---@param path string
---@return boolean
function ignore_file.is_ours(path)
  return (fs.read(path, ignore_file.MAX_BYTES) or ""):find(HEADER, 1, true) ~= nil
end

---@param content string? nil if there is no file yet
---@return string? completed with the lines that it lacks; nil if it has them all
function ignore_file.completed(content)
  local present = tables.set(tables.filter_map(text.lines(text.clean(content or "")), text.trim))
  local missing = tables.filter(IGNORED, function(line)
    return not present[line]
  end)
  if #missing == 0 then
    return nil
  end
  if not present[HEADER] then
    table.insert(missing, 1, HEADER)
  end
  if not content then
    content = ""
    tables.extend(missing, IGNORED_IN_NEW_FILE)
  end
  local separator = content:find("[^\n]$", -1) and "\n" or ""
  return content .. separator .. table.concat(missing, "\n") .. "\n"
end

return ignore_file
