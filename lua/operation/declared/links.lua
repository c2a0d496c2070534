local approved = require("place.approved_links")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local links = require("place.links")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local PATH = { name = "path", type = "string", terminal = "PATH", help = "The link" }

---@param project Project
---@return { path: string, target: string?, state: string, reason: string? }[]
local function rows(project)
  local unused = approved.all(project)
  local listed = tables.map(links.list(project), function(found)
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
    listed[#listed + 1] = { path = path, target = unused[path], state = "unused" }
  end
  return listed
end

---@type Operation
local list = {
  word = "list",
  summary = "List the links, and which are refused",
  callers = "anyone",
  work = "blocking",
  json = { links = {} },
  run = function(_, call)
    return { data = { links = rows(call.project) } }
  end,
  describe = function(data)
    local lines = tables.map(data.links, function(row)
      local path, target = text.quote(row.path), text.quote(row.target or "?")
      local line = ("%-9s%s -> %s"):format(row.state, path, target)
      return row.reason and ("%s\n         %s"):format(line, row.reason) or line
    end)
    return lines[1] and table.concat(lines, "\n") or "There are no links under .agents/ or .pi/."
  end,
}

---@param project Project
---@param link string relative to the project's root
---@param given string as typed: from the project's root, from here, or absolute
---@return boolean
local function names(project, link, given)
  given = given:gsub("/+$", "")
  local folder = uv.fs_realpath(given:find("/") and filepath.parent(given) or ".")
  local is_beside = folder ~= nil
    and folder == uv.fs_realpath(filepath.parent(filepath.join(project.root, link)))
  return given == link or (is_beside and filepath.name(given) == filepath.name(link))
end

---@param project Project
---@param given string
---@return FoundLink
---@return string relative
local function find_link(project, given)
  for _, found in ipairs(links.list(project)) do
    local relative = assert(filepath.within(found.link, project.root))
    if names(project, relative, given) then
      return found, relative
    end
  end
  error(failure.new("failure", given .. " is not one of the links that `watchkeep links` lists"))
end

---There is no --yes, since an agent that is shown a refusal would simply pass it.
---@type Operation
local approve = {
  word = "approve",
  summary = "Allow a link, for its present target; asks on a terminal",
  parameters = { PATH },
  callers = "person",
  run = function(arguments, call)
    local found, relative = find_link(call.project, arguments.path)
    local kind = fs.kind(found.link)
    if kind ~= "file" and kind ~= "directory" then
      failure.raise("%s leads to neither a file nor a folder; remove the link", found.link)
    elseif not call.confirm then
      failure.raise("only a person can approve a link; run this command in a terminal")
    end
    local question = "%s.\nLet Watchkeep read %s, send it to models and overwrite it?"
    local facts = found.refusal and links.describe(found.refusal) or found.link .. " is a link"
    if not call.confirm(question:format(facts, text.quote(assert(found.target)))) then
      return { data = { approved = {} }, failed = true }
    end
    approved.set(call.project, relative, found.target)
    return { data = { approved = { relative } } }
  end,
  describe = function(data)
    return data.approved[1] and "Approved, for as long as it leads there."
      or "Nothing was approved."
  end,
}

---@type Operation
local revoke = {
  word = "revoke",
  summary = "Withdraw a link's approval",
  parameters = { PATH },
  callers = "person",
  work = "blocking",
  json = { revoked = {} },
  run = function(arguments, call)
    for link in pairs(approved.all(call.project)) do
      if names(call.project, link, arguments.path) then
        approved.set(call.project, link, nil)
        return { data = { revoked = { link } } }
      end
    end
    failure.raise("%s is not an approved link; see `watchkeep links`", arguments.path)
  end,
  describe = function(data)
    return data.revoked[1] .. " is no longer approved."
  end,
}

---@type Operation
return {
  summary = "List the links under .agents/, and approve one",
  members = { list, approve, revoke },
  default = "list",
}
