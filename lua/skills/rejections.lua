-- What a person has rejected, kept until they allow it again. It blocks.
local checkout = require("place.checkout")
local clock = require("base.clock")
local failure = require("base.failure")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local library = require("skills.library")
local state = require("place.state")
local tables = require("base.tables")

---Release 1.0.0 kept only the name and the description.
---@class Rejection: Skill
---@field time? string ISO
---@field change? string[] of a revision: see `revision.change`
---@field digest? string of a revision's description and body

local rejections = {}

---@param project Project
---@return string
local function folder_of(project)
  return homes.record_path(project, "rejected")
end

---@param home Project
---@return string path of the list that release 1.0.0 kept for each checkout
local function released_path(home)
  return home.state_dir .. "/skills/rejected.json"
end

---@param stored any
---@return Rejection?
local function checked(stored)
  if
    type(stored) ~= "table"
    or type(stored.name) ~= "string"
    or not format.is_name(stored.name)
  then
    return nil
  end
  return tables.merge({ description = "", body = "" }, stored)
end

---@param home Project
---@return Rejection[]
local function released_in(home)
  return tables.filter_map(state.read(released_path(home)) or {}, checked)
end

---@param project Project
---@param rejection Rejection
---@return string
local function path_of(project, rejection)
  local version = rejection.digest and "." .. rejection.digest:sub(1, 12) or ""
  return ("%s/%s%s.json"):format(folder_of(project), rejection.name, version)
end

---@param project Project
---@return Rejection[] oldest first
function rejections.all(project)
  ---@type Rejection[]
  local stored = tables.filter_map(fs.paths_in(folder_of(project)), function(path)
    return path:find("%.json$") and checked(state.read(path)) or nil
  end)
  table.sort(stored, function(a, b)
    return (a.time or "") .. a.name < (b.time or "") .. b.name
  end)
  return tables.extend(released_in(checkout.main(project)), stored)
end

---@param project Project
---@param rejection Rejection already redacted
function rejections.add(project, rejection)
  local stored = tables.merge(rejection, { time = clock.iso() })
  failure.check(state.write(path_of(project, rejection), stored))
end

---Takes over what release 1.0.0 kept for a linked worktree.
---@param worktree Project
function rejections.gather(worktree)
  for _, rejection in ipairs(released_in(worktree)) do
    if not fs.kind(path_of(worktree, rejection)) then
      failure.check(state.write(path_of(worktree, rejection), rejection))
    end
  end
  failure.check(fs.remove(released_path(worktree)))
end

---@param project Project
---@param name string
function rejections.lift(project, name)
  failure.check(format.is_name(name), format.describe_bad_name(name))
  local all = rejections.all(project)
  if not tables.by_key(all, "name")[name] then
    failure.raise("there is no rejection of %s; %s", name, library.choice(all))
  end
  for _, rejection in ipairs(all) do
    if rejection.name == name then
      failure.check(fs.remove(path_of(project, rejection)))
    end
  end
  local main = checkout.main(project)
  local released = released_in(main)
  local others = tables.filter(released, function(rejection)
    return rejection.name ~= name
  end)
  if #others < #released then
    failure.check(state.write(released_path(main), others))
  end
end

return rejections
