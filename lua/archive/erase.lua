-- Removes a session's archive for good, with the copies that were kept aside and its line in the
-- index. It blocks.
local failure = require("base.failure")
local fs = require("base.fs")
local index = require("archive.index")
local project_store = require("place.store")
local store = require("archive.store")

local erase = {}

---@param project Project
---@param id string the host's
---@return boolean found
function erase.run(project, id)
  local has_name, archive = failure.try(store.locate, project, id)
  if not has_name then
    return false
  end
  local found = fs.kind(archive.folder) == "directory"
  if found then
    failure.check(project_store.check(project, archive.folder))
    -- One by one, since the folder may be a link that a person has approved.
    for _, path in ipairs(fs.paths_in(archive.folder)) do
      failure.check(fs.remove(path))
    end
    failure.check(fs.remove(archive.folder))
  end
  index.remove(project, archive.id)
  return found
end

return erase
