-- The rules that hide our files in the memory folder: the text of its .gitignore, and of the
-- clone's info/exclude.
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
local ALL_IGNORED = tables.joined(IGNORED, { "CONTEXT.md", "HANDOFF.md", "*.tmp" })

local EXCLUDES_HEADER = "# Watchkeep's private files, on every branch and in every worktree"
-- The archives are left to their own .gitignore, which a team that commits them has changed.
local EXCLUDED = tables.filter_map(
  tables.joined(ALL_IGNORED, { "skill-candidates/" }),
  function(pattern)
    return "/.agents/memory/" .. pattern
  end
)

---@param path string
---@return boolean
function ignore_file.is_ours(path)
  return (fs.read(path, ignore_file.MAX_BYTES) or ""):find(HEADER, 1, true) ~= nil
end

---@param content string
---@param wanted string[]
---@param header string
---@return string? completed nil if it has all those lines
local function with_lines(content, wanted, header)
  local present = tables.set(tables.filter_map(text.lines(text.clean(content)), text.trim))
  local missing = tables.filter(wanted, function(line)
    return not present[line]
  end)
  if #missing == 0 then
    return nil
  end
  if not present[header] then
    table.insert(missing, 1, header)
  end
  local separator = content:find("[^\n]$", -1) and "\n" or ""
  return content .. separator .. table.concat(missing, "\n") .. "\n"
end

---@param content string? nil if there is no file yet
---@return string? completed with the lines that it lacks; nil if it has them all
function ignore_file.completed(content)
  return with_lines(content or "", content and IGNORED or ALL_IGNORED, HEADER)
end

---@param content string of info/exclude
---@return string? completed likewise
function ignore_file.completed_excludes(content)
  return with_lines(content, EXCLUDED, EXCLUDES_HEADER)
end

return ignore_file
