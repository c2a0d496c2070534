-- The archive that a person means by an id, or by the start of one.
local failure = require("base.failure")
local gather = require("archive.gather")
local private = require("place.private")
local spelling = require("base.spelling")
local store = require("archive.store")
local tables = require("base.tables")
local text = require("base.text")

local MOST_NAMED = 5

---@param archives ListedArchive[]
---@return string ids of the newest
local function name_some(archives)
  table.sort(archives, function(a, b)
    return a.mtime > b.mtime
  end)
  local ids = tables.pluck(tables.first(archives, MOST_NAMED), "id")
  local more = #archives > #ids and (" and %d more"):format(#archives - #ids) or ""
  return table.concat(ids, ", ") .. more
end

---@param archives ListedArchive[]
---@param start string in lower case
---@return ListedArchive[]
local function starting_with(archives, start)
  return tables.filter(archives, function(archive)
    return text.starts_with(archive.id:lower(), start)
  end)
end

---@param id string in lower case, like `typed`
---@param typed string
---@return boolean
local function is_near(id, typed)
  return id:find(typed, 1, true) ~= nil or spelling.nearest(typed, { id, id:sub(1, #typed) }) ~= nil
end

---Throws unless just one is meant, and then names those that may be.
---@param project Project
---@param typed string
---@return Archive
return function(project, typed)
  typed = text.trim(typed)
  if typed == "" then
    failure.usage("ID must be a session's id, or the start of one")
  end
  gather.ensure(project)
  local exact = store.find(project, typed)
  if exact then
    return exact
  elseif private.is_private(typed) then
    failure.raise("%s is private, so it has no archive", text.quote(typed))
  end
  local all, wanted = store.list(project), typed:lower()
  local matches, shown = starting_with(all, wanted), text.quote(text.ellipsize(typed, 80))
  -- A subagent's id may extend its parent's, and then sorts after it.
  if matches[1] and #starting_with(matches, matches[1].id:lower()) == #matches then
    return matches[1]
  end
  local near = tables.filter(all, function(archive)
    return is_near(archive.id:lower(), wanted)
  end)
  local hint = project.root .. " has none yet, and `watchkeep import` adds a host's own logs"
  if matches[1] then
    failure.raise("%s starts several ids; type more of one: %s", shown, name_some(matches))
  elseif near[1] then
    hint = ("did you mean %s?"):format(name_some(near))
  elseif all[1] then
    hint = "the newest are " .. name_some(all)
  end
  error(failure.new("failure", ("no archived session has the id %s; %s"):format(shown, hint)))
end
