-- The memory that another tool kept under ~/.omp.
local earlier = require("place.earlier")
local failure = require("base.failure")
local fs = require("base.fs")
local plain_text = require("place.plain_text")
local redact = require("redact")
local store = require("place.store")
local text = require("base.text")

local omp = {}

---@param project Project
---@return boolean
local function has_own_memory(project)
  for _, name in ipairs(fs.list(project.memory_dir)) do
    if name == "MEMORY.md" or name:find("^memory%-log%-.*%.jsonl$") then
      return true
    end
  end
  local journal, _, code = store.read(project, project.memory_dir .. "/memory.jsonl")
  return not (fs.is_absence(code) or (journal and text.is_blank(journal)))
end

---@param project Project
---@return string? memory nil if there is none, or the project has its own
function omp.memory_to_import(project)
  if not fs.kind(earlier.omp(project)) or has_own_memory(project) then
    return nil
  end
  for _, path in ipairs(earlier.omp_memories(project)) do
    local content = plain_text.clean((failure.check(plain_text.read(project, path))))
    if not text.is_blank(content) then
      return (redact.text(project, content))
    end
  end
  return nil
end

return omp
