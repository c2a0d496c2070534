-- Tells a file that git left in conflict from one that only shows what a conflict looks like.
local document = require("memory.document")

local conflict = {}

---Markers inside a fence or a comment read just like an example, so there git's index decides.
---@param project Project
---@param path string
---@param source string the file's text, with LF line ends
---@return boolean
function conflict.is_in(project, path, source)
  if not (source:find("<<<<<<<", 1, true) or source:find(">>>>>>>", 1, true)) then
    return false
  elseif document.has_conflict(source) then
    return true
  end
  return ("\n" .. source):find("\n<<<<<<<", 1, true) ~= nil
    and require("place.repository.committed").is_unmerged(project, path)
end

return conflict
