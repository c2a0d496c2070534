-- Finds the archives that lie in linked worktrees, where release 1.0.0 put them, and has them
-- brought into the main checkout.
local checkout = require("place.checkout")
local filepath = require("base.filepath")
local fs = require("base.fs")
local job = require("base.job")
local tables = require("base.tables")
local worktrees = require("place.repository.worktrees")

local gather = {}

---@param project Project
---@return Project[] worktrees each with the `logs_dir` in it, which the project does not read
function gather.sources(project)
  local shared = checkout.own_logs_dir(project.main_root)
  if project.logs_dir ~= shared then
    return {}
  end
  return tables.filter_map(worktrees.roots(project.root), function(root)
    local folder = checkout.own_logs_dir(root)
    local real = folder ~= shared and fs.realpath(folder)
    if not real or real == fs.realpath(shared) then
      return nil
    end
    local worktree = checkout.at(root)
    if worktree.logs_dir ~= shared then
      return nil
    end
    return tables.merge(project, worktree, { logs_dir = folder })
  end)
end

---@param project Project
---@return string[] folders with archives that the project lacks
function gather.folders(project)
  return tables.filter_map(gather.sources(project), function(source)
    for _, name in ipairs(fs.list(source.logs_dir)) do
      local log = name .. "/session.jsonl"
      local is_lacking = not fs.kind(filepath.join(project.logs_dir, log))
      if is_lacking and fs.kind(filepath.join(source.logs_dir, log)) then
        return source.logs_dir
      end
    end
    return nil
  end)
end

---Before archives are read. A failure goes to errors.log, and leaves them where they are.
---@param project Project
function gather.ensure(project)
  for _, source in ipairs(gather.sources(project)) do
    job.run("archive.transfer", "run", source, project)
  end
end

return gather
