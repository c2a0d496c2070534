-- One repository, opened for a batch of questions about what HEAD, the index and the disk have
-- for its files. Everything here blocks. A `name` is relative to the top of the working tree.
local Attributes = require("place.repository.attributes")
local filepath = require("base.filepath")
local git = require("core.git")
local index = require("core.index")
local suspects = require("core.suspects")

---A mode in decimal, a space and an object id. Two files are the same to git if these are.
---@alias GitVersion string

---@class GitFile
---@field name string as git spells it
---@field entry? GitIndexEntry
---@field head? GitVersion
---@field index? GitVersion absent too in a conflict, and for a file that is only intended
---@field work? GitVersion `WorkingTree.UNREAD` if git has nothing to compare it with

---@class WorkingTree
---@field workdir string
---@field repository GitRepository
---@field index GitIndex
---@field config table<string, string>
---@field head? string the id of HEAD's tree; absent before the first commit
---@field head_unknown boolean it cannot be read, and is taken to be as the index
---@field private attributes GitAttributes
---@field private listings table<string, table<string, GitVersion>|false> by tree id and folder
local WorkingTree = { UNREAD = "unread" }
WorkingTree.__index = WorkingTree

local FILE, LINK = tonumber("100644", 8), tonumber("120000", 8)
local FOLDER, SUBMODULE = tonumber("40000", 8), tonumber("160000", 8)
local FOLDER_VERSION = ("^%d (.+)"):format(FOLDER)
local MOST_UNCOMMITTED = 5000
local NO_ENTRIES = {}
local FALSE = { ["false"] = true, no = true, off = true, ["0"] = true, [""] = true }

---@param folder string
---@return WorkingTree? checkout nil if there is no repository, or it cannot be read
function WorkingTree.open(folder)
  local repository = git.open(folder)
  local entries = repository and index.load(repository:workdir())
  if not (repository and entries) then
    return nil
  end
  local head = repository:head()
  local commit = head and head.commit and repository:object(head.commit)
  local self = setmetatable({
    workdir = repository:workdir(),
    repository = repository,
    index = entries,
    config = repository:config(),
    head = commit and commit:match("^tree (%x+)"),
    head_unknown = not head or (head.commit ~= nil and not commit),
    listings = {},
  }, WorkingTree)
  self.attributes = Attributes.new(self)
  return self
end

function WorkingTree:close()
  self.index:close()
  self.repository:close()
end

---@param value string? of a setting
---@param default boolean
---@return boolean
function WorkingTree.is_true(value, default)
  if value == nil then
    return default
  end
  return not FALSE[value:lower()]
end

---@param key string
---@param default boolean
---@return boolean
function WorkingTree:setting(key, default)
  return WorkingTree.is_true(self.config[key], default)
end

---Each tree object is read once, however many of its files are asked about.
---@private
---@param tree string an id
---@param folder string "" for the top
---@return table<string, GitVersion>|false entries false if they cannot be read
function WorkingTree:listing(tree, folder)
  local key = tree .. folder
  if self.listings[key] == nil then
    if folder == "" then
      self.listings[key] = self.repository:tree(tree) or false
    else
      local above = self:listing(tree, folder:match("^(.*)/") or "")
      local id = above and (above[filepath.name(folder)] or ""):match(FOLDER_VERSION)
      if id then
        self.listings[key] = self:listing(id, "")
      else
        self.listings[key] = above and NO_ENTRIES
      end
    end
  end
  return self.listings[key]
end

---@param tree string? an id
---@param name string
---@return GitVersion? version of a file, not of a folder
---@return boolean unknown the tree cannot be read
function WorkingTree:version_in(tree, name)
  if not tree then
    return nil, false
  end
  local folder, last = name:match("^(.*)/(.*)")
  local entries = self:listing(tree, folder or "")
  local version = entries and entries[last or name]
  if not version or version:find(FOLDER_VERSION) then
    return nil, not entries
  end
  return version, false
end

---@param tree string an id
---@param prefix? string to put before each
---@param names? string[] to add them to
---@return string[] names of all its files
function WorkingTree:names_in(tree, prefix, names)
  prefix, names = prefix or "", names or {}
  for name, version in pairs(self:listing(tree, "") or NO_ENTRIES) do
    local id = version:match(FOLDER_VERSION)
    if id then
      self:names_in(id, prefix .. name .. "/", names)
    else
      names[#names + 1] = prefix .. name
    end
  end
  return names
end

---A sparse index has one entry for a whole folder that is not checked out.
---@private
---@param name string
---@return GitIndexEntry?
function WorkingTree:entry_in_sparse_folder(name)
  local prefix = ""
  for step in name:gmatch("[^/]+/") do
    prefix = prefix .. step
    local folder = self.index:find(prefix)
    local version = folder and self:version_in(folder.id, name:sub(#prefix + 1))
    if version then
      local mode, id = version:match("^(%d+) (.+)")
      return { path = name, id = id, mode = tonumber(mode), skipped = true }
    end
  end
  return nil
end

---@private
---@param mode integer on the disk
---@param entry GitIndexEntry?
---@return integer mode that git would store
function WorkingTree:stored_mode(mode, entry)
  if mode == LINK then
    return mode
  elseif entry and entry.mode == LINK then
    return self:setting("core.symlinks", true) and mode or LINK
  elseif self:setting("core.filemode", true) then
    return mode
  end
  return entry and entry.mode or FILE
end

---Reads the working file, unless the index's stat data vouch for it.
---@param name string
---@param entry GitIndexEntry?
---@return GitVersion?
function WorkingTree:working_version(name, entry)
  local path = filepath.join(self.workdir, name)
  local mode, vouched = self.index:look(path, name)
  if not mode then
    return nil
  end
  mode = self:stored_mode(mode, entry)
  if entry and vouched and not (entry.intended or entry.sides) then
    return mode .. " " .. entry.id
  end
  local id, with_lf, binary = self.index:hash(path)
  if not id then
    return WorkingTree.UNREAD
  end
  local is_as_stored = entry and entry.id == id
  if with_lf and not is_as_stored and self.attributes:converts(name, binary == true) then
    id = with_lf
  end
  return mode .. " " .. id
end

---@param name string
---@return GitFile
function WorkingTree:file(name)
  local entry = self.index:find(name) or self:entry_in_sparse_folder(name)
  local file = { name = entry and entry.path or name, entry = entry }
  if entry and not (entry.intended or entry.sides) then
    file.index = entry.mode .. " " .. entry.id
  end
  local head, unknown = self:version_in(self.head, file.name)
  file.head = (unknown or self.head_unknown) and file.index or head
  if entry and entry.mode == SUBMODULE then
    file.work = file.index -- it answers for its own files
  elseif entry or head then
    file.work = self:working_version(name, entry) or (entry and entry.skipped and file.index)
  elseif self.index:look(filepath.join(self.workdir, name), name) then
    file.work = WorkingTree.UNREAD
  end
  return file
end

---What `git status` would list, but for submodules, and up to a limit.
---@param folders string[] names with a slash at their end, or "" for everywhere
---@param with_untracked boolean
---@return string[] names
function WorkingTree:uncommitted(folders, with_untracked)
  local tree = not self.head_unknown and (self.head or "") or nil
  local most_untracked = with_untracked and MOST_UNCOMMITTED or 0
  local names, seen = {}, {}
  for _, name in ipairs(suspects.list(self.repository, self.index, folders, tree, most_untracked)) do
    if not seen[name] and #names < MOST_UNCOMMITTED then
      seen[name] = true
      local file = self:file(name)
      local is_submodule = file.entry and file.entry.mode == SUBMODULE
      local is_unfinished = file.entry and not file.index
      if
        not is_submodule and (file.work ~= file.index or file.index ~= file.head or is_unfinished)
      then
        table.insert(names, file.name)
      end
    end
  end
  return names
end

return WorkingTree
