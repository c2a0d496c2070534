-- When .pi/MEMORY.md or .pi/CONTEXT.md must stay where it is.
local committed = require("place.repository.committed")
local filepath = require("base.filepath")
local files = require("compat.migration.files")
local fs = require("base.fs")
local plain_text = require("place.plain_text")

local documents = {}

---A file that took the place of MEMORY.md would count as an edit, and so overrule the journal.
---@param project Project
---@param move Relocation
---@return string? objection with its remedy
function documents.objection(project, move)
  if fs.kind(move.from) ~= "file" then
    return nil
  end
  local _, message, code = plain_text.read(project, move.from)
  if code == plain_text.NOT_UTF8 then
    return ("%s. %s"):format(message, plain_text.remedy(code))
  end
  if committed.status(project, move.from) == "tracked" then
    return "Git tracks it, so move it to .agents/memory yourself, with `git mv`."
  end
  local has_journal = filepath.name(move.to) == "MEMORY.md"
    and fs.kind(project.memory_dir .. "/memory.jsonl") ~= nil
  local is_in_use = has_journal or committed.status(project, move.to) == "tracked"
  if is_in_use and not files.are_equal(move.from, move.to) then
    return "The project has its own by now. Take what you need from the old file, then delete it."
  end
  return nil
end

return documents
