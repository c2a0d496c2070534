-- The project's folder under ~/.omp. It belongs to another tool and is only ever read.
local failure = require("base.failure")
local fs = require("base.fs")
local plain_text = require("project.plain_text")
local redact = require("redact")
local store = require("project.store")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local omp = {}

---@param project Project
---@return string
function omp.folder(project)
  return ("%s/.omp/agent/memories/--%s--"):format(uv.os_homedir(), (project.root:gsub("/", "-")))
end

---The first of these that is not blank is its memory.
---@param project Project
---@return string[]
function omp.memory_paths(project)
  return tables.map({ "MEMORY.md", "memory_summary.md", "learned.md" }, function(name)
    return omp.folder(project) .. "/" .. name
  end)
end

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
  if not fs.kind(omp.folder(project)) or has_own_memory(project) then
    return nil
  end
  for _, path in ipairs(omp.memory_paths(project)) do
    local content = plain_text.clean((failure.check(plain_text.read(project, path))))
    if not text.is_blank(content) then
      return (redact.text(project, content))
    end
  end
  return nil
end

return omp
