-- Without the right to make links, Git for Windows checks one out as a plain file that holds its
-- target. Whatever is written there would be committed as the link's new target.
local filepath = require("base.filepath")
local fs = require("base.fs")
local index = require("core.index")
local tracking = require("place.repository.tracking")

local flat_link = {}

local MAX_TARGET_BYTES = 4096

---Git is asked only about a file of one unfinished line, which Watchkeep never writes.
---@param path string with no link on the way to it
---@return string? target nil if it is no such file
function flat_link.target(path)
  local content = fs.read(path, MAX_TARGET_BYTES)
  if not content or content == "" or content:find("\n") then
    return nil
  end
  local status = tracking.of(path)
  local relative = status and status.tracked and filepath.within(path, status.workdir)
  if status and relative and index.is_link(status.workdir, relative) then
    return content
  end
  return nil
end

return flat_link
