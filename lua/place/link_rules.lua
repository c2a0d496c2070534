-- Whether a link under .agents/ or .pi/ may be followed without a person's approval.
local filepath = require("base.filepath")
local fs = require("base.fs")
local kinds = require("place.link_kinds")
local own_names = require("place.own_names")
local text = require("base.text")
local tracking = require("place.repository.tracking")

---One name on a path, from its first link on.
---@class LinkStep
---@field relative string its place in the project
---@field entry string the name itself, with the links before it resolved
---@field target string what the name leads to: `entry`, unless it is a link

local rules = {}

---The one objection that `allowOutsideLinks` lifts.
rules.OUTSIDE = "lies outside the project"

---@param project Project
---@param step LinkStep
---@param kind LinkKind?
---@return string? objection
local function objection_to_kind(project, step, kind)
  local target = step.target
  local objection = "is not " .. (kind and kind.name or "a file of Watchkeep's own")
  if not (kind and kind.fits and fs.kind(target) == kind.type) then
    return objection
  end
  -- CONTEXT.md is Markdown, but a MEMORY.md that led to it would be overwritten.
  local belongs = kinds.of(own_names.relative(project.root, target))
  if belongs and belongs ~= kind and kind.type == "file" then
    return objection
  end
  local fits, stray = kind.fits(target, project.root)
  if fits then
    return nil
  elseif stray then
    return ("%s (it holds %s)"):format(objection, text.quote(stray))
  end
  return objection
end

---Such a link may have come with a clone, so it has no business with what is the user's alone.
---@param step LinkStep
---@return boolean
local function is_tracked_link(step)
  return step.entry ~= step.target and (tracking.of(step.entry) or {}).tracked == true
end

---@param project Project
---@param step LinkStep
---@return string? objection
local function objection_from_git(project, step)
  local status, message = tracking.in_project(project.root, step.target)
  if not status then
    return ("git cannot be asked about (%s)"):format(message)
  elseif status.ignored then
    return "git ignores"
  elseif not status.tracked and is_tracked_link(step) then
    return "git does not track, though it tracks the link"
  end
  return nil
end

---The folder has been accepted, and with it our own files there, which git is meant to ignore.
---@param project Project
---@param step LinkStep a plain name in a linked folder in the project
---@return string? objection
local function objection_to_content(project, step)
  local kind = kinds.of(step.relative)
  if not (kind and kind.fits and fs.kind(step.entry) == kind.type) then
    return nil
  elseif kind == kinds.MEMORY_FOLDER then
    return objection_to_kind(project, step, kind) or objection_from_git(project, step)
  elseif kind.type == "file" then
    return objection_from_git(project, step)
  end
  return nil
end

---Someone who allows outside links for a folder of notes does not mean a clone to reach their keys.
---@param project Project
---@param step LinkStep to a place outside the project
---@return string objection
local function objection_to_outside(project, step)
  local target, kind = step.target, kinds.of(step.relative)
  if kind and kind.type == "file" and is_tracked_link(step) then
    local has_same_name = filepath.name(target) == filepath.name(step.entry)
    if not (has_same_name or (kind.fits and kind.fits(target, project.root))) then
      return ("%s and is not %s"):format(rules.OUTSIDE, kind.name)
    end
  end
  return rules.OUTSIDE
end

---@param project Project
---@param step LinkStep
---@return string? objection it follows "leads to <target>, which"
function rules.objection(project, step)
  local is_link = step.entry ~= step.target
  -- The folders above a plain name have been judged already.
  local belongs_to_git = is_link and tracking.is_in_git_folder or tracking.is_git_folder
  if belongs_to_git(step.target) then
    return "belongs to git"
  elseif not filepath.within(step.target, project.root) then
    return objection_to_outside(project, step)
  elseif not is_link then
    return objection_to_content(project, step)
  elseif not fs.kind(step.target) then
    return "does not exist"
  end
  return objection_to_kind(project, step, kinds.of(step.relative))
    or objection_from_git(project, step)
end

return rules
