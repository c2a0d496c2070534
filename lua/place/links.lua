-- Finds the links under .agents/ and .pi/, and which of them are refused.
-- Every command comes through here and few meet a link, so what judges one is loaded on use.
local approved = require("place.approved_links")
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local text = require("base.text")
local uv = require("luv")

---@class LinkRefusal
---@field link string
---@field destination string its target, or the thing in a linked folder that is objected to
---@field objection string

---@class FoundLink
---@field link string
---@field target? string nil for a loop, or a link that git made a plain file of
---@field approved boolean
---@field refusal? LinkRefusal

local links = {}

---The one objection that no approval lifts.
links.FLAT = "cannot be reached, since git checked the link out as a plain file"

---@param path string
---@return string? target as it is written; nil if this is no link
---@return boolean? is_flat git made a plain file of it
local function read_link(path)
  if system.name ~= "windows" then
    return (uv.fs_readlink(path))
  end
  local kind = (uv.fs_lstat(path) or {}).type
  if kind == "file" then
    return require("place.repository.flat_link").target(path), true
  end
  return kind == "link" and uv.fs_readlink(path) or nil
end

---Asking git takes milliseconds, and one linked folder can be on the way to thousands of archives.
---A project is a snapshot, and so are these.
---@type table<Project, table<string, string|false>>
local objections = setmetatable({}, { __mode = "k" })

---@param project Project
---@param step LinkStep
---@return string|false objection
local function objection_to(project, step)
  local rules = require("place.link_rules")
  objections[project] = objections[project] or {}
  local known, key = objections[project], ("%s\0%s"):format(step.relative, step.target)
  if known[key] == nil then
    known[key] = rules.objection(project, step) or false
  end
  if known[key] == rules.OUTSIDE and project.settings.allowOutsideLinks then
    return false
  end
  return known[key]
end

---@param project Project
---@param relative string
---@return LinkRefusal?
local function first_refusal(project, relative)
  local reached, place, link, is_approved = project.root, nil, nil, false
  for name in filepath.names(relative) do
    local entry = filepath.join(reached, name)
    local written_target, is_flat = read_link(entry)
    place, reached = place and filepath.join(place, name) or name, entry
    if written_target then
      link = filepath.join(project.root, place)
      if is_flat then
        return { link = link, destination = written_target, objection = links.FLAT }
      end
      local target = fs.destination(entry)
      if not target then
        return { link = link, destination = written_target, objection = "cannot be reached" }
      end
      reached, is_approved = target, approved.all(project)[place] == target
    end
    if link and not is_approved then
      local objection = objection_to(project, { relative = place, entry = entry, target = reached })
      if objection then
        return { link = link, destination = reached, objection = objection }
      end
    end
  end
  return nil
end

---@param project Project
---@param path string inside the project; it need not exist
---@return LinkRefusal?
function links.refusal(project, path)
  local relative = assert(filepath.within(path, project.root), "not a path in the project")
  assert(not filepath.goes_up(relative), "not a path in the project")
  -- Nothing is ever made in .pi/, so a link there need not get in the way while it hides nothing.
  if text.starts_with(relative, ".pi/") and not uv.fs_lstat(path) then
    return nil
  end
  return first_refusal(project, relative)
end

---@param refusal LinkRefusal
---@return string
function links.describe(refusal)
  local destination = text.quote(refusal.destination)
  return ("%s is a link that leads to %s, which %s"):format(
    refusal.link,
    destination,
    refusal.objection
  )
end

---@param project Project
---@param refusal LinkRefusal
---@return string
function links.remedy(project, refusal)
  if not fs.kind(refusal.link) then
    return "Remove the link, or point it at something that exists."
  end
  local link = require("base.shell").word(assert(filepath.within(refusal.link, project.root)))
  if refusal.objection == links.FLAT then
    local commands = ("`git config core.symlinks true` and `git restore %s`"):format(link)
    return "Turn on Developer Mode in Windows, delete that file, and run " .. commands .. "."
  end
  local remedy = ("Remove the link or, if you trust it, run `watchkeep links approve %s`"):format(
    link
  )
  if refusal.objection == require("place.link_rules").OUTSIDE then
    return remedy .. " or set allowOutsideLinks in your own settings."
  end
  return remedy .. "."
end

---@param project Project
---@param relative string
---@param found FoundLink[]
---@param nearest FoundLink? the last link on the way here
local function collect(project, relative, found, nearest)
  local path, kind = filepath.join(project.root, relative), require("place.link_kinds").of(relative)
  if not kind then
    return
  end
  local written_target, is_flat = read_link(path)
  if written_target then
    local target = not is_flat and fs.destination(path) or nil
    local is_approved = target ~= nil and approved.all(project)[relative] == target
    nearest = { link = path, target = target, approved = is_approved }
    table.insert(found, nearest)
  end
  local refusal = nearest and links.refusal(project, path)
  if nearest and refusal then
    nearest.refusal = nearest.refusal or refusal
  elseif kind.type == "directory" then
    local own_names = require("place.own_names")
    for _, name in ipairs(fs.list(path)) do
      collect(project, filepath.join(relative, own_names.of(path, name)), found, nearest)
    end
  end
end

---Those at the places that Watchkeep uses. It looks into every archive.
---@param project Project
---@return FoundLink[]
function links.list(project)
  local found = {}
  collect(project, ".agents", found)
  collect(project, ".pi", found)
  return found
end

return links
