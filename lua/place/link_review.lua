-- The links of a project as a person reviews them.
local approved = require("place.approved_links")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local links = require("place.links")
local tables = require("base.tables")

local review = {}

---@param project Project
---@return { path: string, target: string?, state: string, reason: string? }[]
function review.list(project)
  local unused = approved.all(project)
  local listed = tables.filter_map(links.list(project), function(found)
    local path = assert(filepath.within(found.link, project.root))
    local row = { path = path, target = found.target, state = "followed" }
    if found.approved then
      row.state, unused[path] = "approved", nil
    elseif found.refusal then
      row.state, row.reason = "refused", links.describe(found.refusal)
    end
    return row
  end)
  for _, path in ipairs(tables.sorted_keys(unused)) do
    table.insert(listed, { path = path, target = unused[path], state = "unused" })
  end
  return listed
end

---@param project Project
---@param link string relative to the project's root
---@param given string as typed: from the project's root, from here, or absolute
---@return boolean
local function is_named(project, link, given)
  given = filepath.from_argument(given):gsub("/+$", "")
  local folder = fs.realpath(filepath.parent(filepath.absolute(given)))
  local is_beside = folder ~= nil
    and folder == fs.realpath(filepath.parent(filepath.join(project.root, link)))
  return given == link or (is_beside and filepath.name(given) == filepath.name(link))
end

---Throws unless that is a link that could be approved.
---@param project Project
---@param given string
---@return FoundLink
---@return string relative
function review.find(project, given)
  for _, found in ipairs(links.list(project)) do
    local relative = assert(filepath.within(found.link, project.root))
    if is_named(project, relative, given) then
      local kind = fs.kind(found.link)
      if kind ~= "file" and kind ~= "directory" then
        failure.raise("%s leads to neither a file nor a folder; remove the link", found.link)
      elseif found.refusal and found.refusal.objection == links.FLAT then
        failure.raise("%s. %s", links.describe(found.refusal), links.remedy(project, found.refusal))
      end
      return found, relative
    end
  end
  error(failure.new("failure", given .. " is not one of the links that `watchkeep links` lists"))
end

---@param project Project
---@param given string
---@return string relative
function review.revoke(project, given)
  for link in pairs(approved.all(project)) do
    if is_named(project, link, given) then
      approved.set(project, link, nil)
      return link
    end
  end
  error(failure.new("failure", given .. " is not an approved link; see `watchkeep links`"))
end

return review
