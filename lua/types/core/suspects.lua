---@meta core.suspects

---@class core.suspects
local suspects = {}

---The files that `git status` may have to list: all but those that ids and stat data clear. Use
---`WorkingTree:uncommitted`, which looks at their content.
---@param repository GitRepository
---@param index GitIndex
---@param folders string[] names with a slash at their end, or "" for everywhere
---@param tree string? HEAD's; "" before the first commit, and nil to look for nothing staged
---@param most_untracked integer
---@return string[] names some perhaps twice; untracked ones come last
function suspects.list(repository, index, folders, tree, most_untracked) end

return suspects
