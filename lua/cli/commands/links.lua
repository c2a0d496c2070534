local approved = require("place.approved_links")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local links = require("place.links")
local tables = require("base.tables")
local terminal = require("operation.terminal")
local text = require("base.text")
local uv = require("luv")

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

---@param call Call
---@return Outcome
local function list(call)
  local listed = rows(call.project)
  local lines = tables.map(listed, function(row)
    local line = ("%-9s%s -> %s"):format(
      row.state,
      text.quote(row.path),
      text.quote(row.target or "?")
    )
    return row.reason and ("%s\n         %s"):format(line, row.reason) or line
  end)
  lines[1] = lines[1] or "There are no links under .agents/ or .pi/."
  return { data = { links = listed }, text = table.concat(lines, "\n") }
end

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
---@param call Call
---@return Outcome
local function approve(call)
  local found, relative = find_link(call.project, call.words[1])
  local kind = fs.kind(found.link)
  if kind ~= "file" and kind ~= "directory" then
    failure.raise("%s leads to neither a file nor a folder; remove the link", found.link)
  elseif not terminal.can_ask() then
    failure.raise("only a person can approve a link; run this command in a terminal")
  end
  local question = "%s.\nLet Watchkeep read %s, send it to models and overwrite it?"
  local target = text.quote(assert(found.target))
  local facts = found.refusal and links.describe(found.refusal) or found.link .. " is a link"
  if not terminal.confirm(question:format(facts, target)) then
    return { text = "Nothing was approved.", failed = true }
  end
  approved.set(call.project, relative, found.target)
  return { text = "Approved, for as long as it leads there." }
end

---@param call Call
---@return Outcome
local function revoke(call)
  for link in pairs(approved.all(call.project)) do
    if names(call.project, link, call.words[1]) then
      approved.set(call.project, link, nil)
      return { data = { revoked = { link } }, text = link .. " is no longer approved." }
    end
  end
  error(failure.new("failure", call.words[1] .. " is not an approved link; see `watchkeep links`"))
end

local NO_LINKS = { links = {} }

---@type Command
return {
  summary = "List the links under .agents/, and approve one",
  json = NO_LINKS,
  run = list,
  subcommands = {
    {
      name = "list",
      summary = "List the links, and which are refused",
      json = NO_LINKS,
      run = list,
    },
    {
      name = "approve",
      summary = "Allow a link, for its present target; asks on a terminal",
      words = "PATH",
      run = approve,
    },
    {
      name = "revoke",
      summary = "Withdraw a link's approval",
      words = "PATH",
      json = { revoked = {} },
      run = revoke,
    },
  },
}
