-- Links the project's skills into the folder where a host looks for them. A .gitignore there hides
-- the links and itself from git, and is the list of what Watchkeep may remove. It blocks.
local checkout = require("place.checkout")
local failure = require("base.failure")
local filepath = require("base.filepath")
local format = require("skills.format")
local fs = require("base.fs")
local library = require("skills.library")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local links = {}

local FIRST_LINES = "# Links to .agents/skills, kept by Watchkeep. Add your own lines at the end.\n"
  .. "/.gitignore\n"
local LAST_LINE = "# End of Watchkeep's links.\n"

---@class LinkList
---@field names string[]
---@field after string the lines that a person added

---@param path string of the .gitignore
---@return LinkList? list nil if the file is someone else's
local function read_list(path)
  local stat = uv.fs_lstat(path)
  if not stat then
    return { names = {}, after = "" }
  end
  local content = text.clean(stat.type == "file" and fs.read(path) or "")
  local last, finish = content:find(LAST_LINE, 1, true)
  if not (last and text.starts_with(content, FIRST_LINES)) then
    return nil
  end
  local lines = text.lines(content:sub(#FIRST_LINES + 1, last - 1))
  local names = tables.filter_map(lines, function(line)
    return format.is_name(line:sub(2)) and line:sub(2) or nil
  end)
  return { names = names, after = content:sub(finish + 1) }
end

---@param path string
---@param names string[]
---@param after string
local function write_list(path, names, after)
  if not names[1] and after == "" then
    failure.check(fs.remove(path))
    return
  end
  local lines = tables.filter_map(names, function(name)
    return "/" .. name .. "\n"
  end)
  failure.check(fs.make_folder(filepath.parent(path)))
  failure.check(fs.replace(path, FIRST_LINES .. table.concat(lines) .. LAST_LINE .. after))
end

---@param project Project
---@return table<string, true> names of the skills that have a folder of their own
local function linkable(project)
  local names = {}
  for _, skill in ipairs(library.usable(project)) do
    local name = filepath.name(filepath.parent(skill.path))
    if format.is_name(name) and skill.path == library.skill_path(project, name) then
      names[name] = true
    end
  end
  return names
end

---Where no link can be made, as on most Windows systems, a hook describes the skill instead.
---@param project Project
---@param relative string the host's folder of skills, from the project's root
---@return boolean changed
function links.update(project, relative)
  local folder = project.root .. "/" .. relative
  local list_path, wanted = folder .. "/.gitignore", linkable(project)
  -- A clone's link on the way there could lead anywhere.
  local is_direct = fs.destination(folder) == fs.real_path(project.root) .. "/" .. relative
  if not (is_direct and (next(wanted) or uv.fs_lstat(list_path))) then
    return false
  end
  local _ <close> = failure.check(state.lock(checkout.state_dir(project.root) .. "/skill-links"))
  local list = read_list(list_path)
  if not list then
    return false
  end
  local way = relative:gsub("[^/]+", "..")
    .. "/"
    .. filepath.within(project.skills_dir, project.root)
  local names = {}
  for _, name in ipairs(list.names) do
    local path = folder .. "/" .. name
    local is_ours = filepath.with_slashes(uv.fs_readlink(path) or "") == way .. "/" .. name
    if is_ours and wanted[name] then
      table.insert(names, name)
    elseif is_ours then
      failure.check(fs.unlink(path))
    end
  end
  local missing = tables.filter(tables.sorted_keys(wanted), function(name)
    return not uv.fs_lstat(folder .. "/" .. name)
  end)
  if #names == #list.names and not missing[1] then
    return false
  end
  -- Listed before they exist, so that git never sees one.
  write_list(list_path, tables.joined(names, missing), list.after)
  local made = tables.filter(missing, function(name)
    return uv.fs_symlink(way .. "/" .. name, folder .. "/" .. name, { dir = true })
  end)
  if #made < #missing then
    write_list(list_path, tables.joined(names, made), list.after)
  end
  return made[1] ~= nil or #names < #list.names
end

return links
