-- Finds the repository that holds each path of a batch, and opens each repository once.
local WorkingTree = require("place.repository.working_tree")
local filepath = require("base.filepath")
local fs = require("base.fs")
local true_name = require("base.true_name")
local uv = require("luv")

---@alias GitPlace { checkout: WorkingTree, prefix: string } the prefix is "" or ends in a slash

---@class GitHolders
---@field private places table<string, GitPlace|false> by folder
---@field private opened table<string, WorkingTree> by working tree
local Holders = {}
Holders.__index = Holders

---@return GitHolders holders to be closed
function Holders.new()
  return setmetatable({ places = {}, opened = {} }, Holders)
end

function Holders:__close()
  for _, checkout in pairs(self.opened) do
    checkout:close()
  end
end

---@private
---@param folder string that has a `.git`
---@return GitPlace?
function Holders:open(folder)
  local real = fs.real_path(folder)
  local checkout = self.opened[real] or WorkingTree.open(real)
  if not checkout then
    return nil
  end
  -- A `.git` that is no repository leads to the one above.
  local earlier = self.opened[checkout.workdir]
  if earlier and earlier ~= checkout then
    checkout:close()
    checkout = earlier
  end
  self.opened[checkout.workdir] = checkout
  local relative = filepath.within(real, checkout.workdir)
  return relative and { checkout = checkout, prefix = relative == "" and "" or relative .. "/" }
end

---@private
---@param folder string
---@return GitPlace?
function Holders:look_for(folder)
  local name = filepath.name(folder)
  if name == ".git" then
    return nil
  elseif uv.fs_lstat(filepath.join(folder, ".git")) then
    return self:open(folder)
  elseif filepath.is_top(folder) then
    return nil
  end
  local real = fs.realpath(folder)
  if real and real ~= folder then
    return self:of_folder(real)
  end
  local above = self:of_folder(filepath.parent(folder))
  return above and { checkout = above.checkout, prefix = above.prefix .. name .. "/" }
end

---@param folder string absolute and normalised; it need not exist
---@return GitPlace?
function Holders:of_folder(folder)
  if self.places[folder] == nil then
    self.places[folder] = self:look_for(folder) or false
  end
  return self.places[folder] or nil
end

---Links on the way are followed. A path that is itself a link stands for the link, as in git.
---@param path string absolute and normalised; it need not exist
---@return WorkingTree? checkout
---@return string name relative to it
function Holders:of_file(path)
  local place = self:of_folder(filepath.parent(path))
  local name = filepath.name(path)
  if not place or name == ".git" then
    return nil, path
  end
  if true_name.CAN_DIFFER and not place.checkout.index:find(place.prefix .. name) then
    name = filepath.name(true_name.of(path))
  end
  return place.checkout, place.prefix .. name
end

return Holders
