-- What `git status` would say of some files, found without running it. It blocks: use a job.
local Holders = require("place.repository.holders")
local filepath = require("base.filepath")
local fs = require("base.fs")
local git = require("core.git")
local tables = require("base.tables")
local tracking = require("core.tracking")

---@class GitStanding
---@field workdir string of the repository that holds it
---@field tracked boolean the index lists it
---@field ignored boolean the ignore rules exclude it, and it is not tracked
---@field unmerged boolean then it is changed and staged too
---@field changed boolean the working file differs from the index, if only in that one of them lacks it
---@field staged boolean the index differs from HEAD

local standing = {}

---@param checkout WorkingTree
---@param name string
---@return GitStanding
local function standing_of(checkout, name)
  local file = checkout:file(name)
  local entry = file.entry
  local unmerged = entry ~= nil and entry.sides ~= nil
  return {
    workdir = checkout.workdir,
    tracked = entry ~= nil,
    ignored = false,
    unmerged = unmerged,
    changed = file.work ~= file.index or (entry ~= nil and file.index == nil),
    staged = unmerged or file.index ~= file.head,
  }
end

---@param paths string[] of files, absolute and normalised; they need not exist
---@return table<string, GitStanding> standings none outside a repository that can be read
function standing.of(paths)
  local holders <close> = Holders.new()
  local standings, untracked = {}, {}
  for _, path in ipairs(paths) do
    local checkout, name = holders:of_file(path)
    if checkout then
      untracked[checkout] = untracked[checkout] or {}
      standings[path] = untracked[checkout][name] or standing_of(checkout, name)
      if not standings[path].tracked then
        untracked[checkout][name] = standings[path]
      end
    end
  end
  for checkout, by_name in pairs(untracked) do
    local names = tables.sorted_keys(by_name)
    for name, excluded in pairs(names[1] and tracking.excluded(checkout.workdir, names) or {}) do
      by_name[name].ignored = excluded
    end
  end
  return standings
end

---The files that `git status -uall` would list under a folder, up to 5,000, tracked ones first.
---Repositories below it are passed over.
---@param folder string absolute and normalised
---@return string[] paths that start with it
function standing.uncommitted(folder)
  local holders <close> = Holders.new()
  local place = holders:of_folder(folder)
  if not place then
    return {}
  end
  return tables.filter_map(place.checkout:uncommitted({ place.prefix }, true), function(name)
    return filepath.join(folder, name:sub(#place.prefix + 1))
  end)
end

---@param path string absolute and normalised; it need not exist
---@return string? content at HEAD, with no line-ending conversion or other filter
function standing.committed(path)
  local folder = fs.real_path(filepath.parent(path))
  local repository <close> = git.open(fs.nearest_existing(folder))
  if not repository then
    return nil
  end
  local name = filepath.within(filepath.join(folder, filepath.name(path)), repository:workdir())
  return name and (repository:file_at_head(name))
end

return standing
