-- One repository as the git calls of a command line would leave it, played through in memory.
local Pathspec = require("place.repository.pathspec")
local WorkingTree = require("place.repository.working_tree")
local filepath = require("base.filepath")
local revisions = require("place.repository.revisions")
local tables = require("base.tables")
local tracking = require("core.tracking")

---A working file that differs from HEAD, if only by being absent.
---@class GitEdit
---@field version? GitVersion
---@field lost_by? string the subcommand that took it out of the working tree

---@class RehearsedFile: GitFile
---@field tracked boolean
---@field sides? table<integer, string> while it is in conflict
---@field first_head? GitVersion
---@field edit? GitEdit until it is committed
---@field stashed? { work: GitVersion?, index: GitVersion? }

---What a revision holds. With no field it is some commit that cannot be known, which is
---taken to hold none of the edits.
---@alias GitSource { tree: string?, is_head: boolean?, is_empty: boolean? }

---@class RehearsedLine
---@field holders GitHolders
---@field rehearsals table<WorkingTree, Rehearsal> of each repository that it or the files concern
---@field found? table<string, GitEdit> by path, if all edits that it reaches are to be followed

---@class Rehearsal
---@field checkout WorkingTree
---@field line RehearsedLine
---@field files table<string, RehearsedFile> by name; only those that have come up
---@field call GitInvocation the one that is being played
---@field prefix string its folder, as names start with it
---@field operation? string a merge or the like that is under way
---@field moved? boolean HEAD may be elsewhere by now
---@field added? boolean files that the disk has as untracked may be tracked by now
---@field new_refs? boolean there may be refs by now that the disk lacks
---@field private steps fun(file: RehearsedFile)[] for files that come up later
local Rehearsal = { HEAD = { is_head = true } }
Rehearsal.__index = Rehearsal

---@param checkout WorkingTree
---@param line RehearsedLine
---@return Rehearsal
function Rehearsal.of(checkout, line)
  local all = line.rehearsals
  if not all[checkout] then
    local operation = (checkout.repository:head() or {}).operation
    local self = { checkout = checkout, line = line, files = {}, steps = {}, operation = operation }
    all[checkout] = setmetatable(self, Rehearsal)
    -- These make several commands refuse, whichever files are asked about.
    for _, name in ipairs(checkout.index:unfinished()) do
      all[checkout]:file(name)
    end
  end
  return all[checkout]
end

---@param name string
---@return RehearsedFile
function Rehearsal:file(name)
  if self.files[name] then
    return self.files[name]
  end
  local file = self.checkout:file(name) --[[@as RehearsedFile]]
  if not self.files[file.name] then
    self.files[file.name] = file
    file.tracked, file.first_head = file.entry ~= nil, file.head
    file.sides = file.entry and file.entry.sides
    if self.line.found then
      self.line.found[filepath.join(self.checkout.workdir, file.name)] = self:follow(file.name)
    end
    for _, step in ipairs(self.steps) do
      step(file)
    end
  end
  return self.files[file.name]
end

---@param name string
---@return GitEdit? edit to be looked at once the calls have been played
function Rehearsal:follow(name)
  local file = self:file(name)
  if file.work ~= file.head then
    file.edit = file.edit or { version = file.work }
  end
  return file.edit
end

---To be called before files are overwritten. If all edits are to be followed, it finds those there.
---@param with_untracked any
---@param pathspec? Pathspec by default everywhere
function Rehearsal:reach(with_untracked, pathspec)
  if not self.line.found then
    return
  end
  local folders = { [""] = not pathspec or nil }
  for _, item in ipairs(pathspec and pathspec.included or {}) do
    local folder = Pathspec.item_folder(item)
    local file = item.name ~= "" and self:file(item.name)
    if folder ~= item.inside or not (file and file.work) then
      folders[folder] = true
    end
  end
  local untracked = (with_untracked or self.added) and true or false
  for _, name in
    ipairs(
      next(folders) and self.checkout:uncommitted(tables.sorted_keys(folders), untracked) or {}
    )
  do
    self:file(name)
  end
end

---@param file RehearsedFile
---@return boolean
function Rehearsal.is_tracked(file)
  return file.tracked
end

---A commit or a reset ends a merge or a pick, but not a series of patches.
function Rehearsal:conclude()
  if self.operation ~= "rebase" and self.operation ~= "am" then
    self.operation = nil
  end
end

---Does something to every file, also to those that come up later.
---@param step fun(file: RehearsedFile)
function Rehearsal:each(step)
  table.insert(self.steps, step)
  for _, file in pairs(self.files) do
    step(file)
  end
end

---@param test fun(file: RehearsedFile): any
---@return boolean found among the files that have come up
function Rehearsal:any(test)
  for _, file in pairs(self.files) do
    if test(file) then
      return true
    end
  end
  return false
end

---@param file RehearsedFile
---@param version GitVersion? nil removes it
function Rehearsal:put(file, version)
  local edit = file.edit
  if edit and version and edit.version == WorkingTree.UNREAD and not edit.lost_by then
    if version == self.checkout:working_version(file.name) then
      edit.version = version
    end
  end
  file.work = version
  if edit and version == edit.version then
    edit.lost_by = nil
  elseif edit then
    edit.lost_by = edit.lost_by or self.call.subcommand --[[@as string]]
  end
end

---Whether it has the skip-worktree bit. A sparse checkout takes that off a file that is there.
---@param file RehearsedFile
---@return boolean
function Rehearsal:skips(file)
  if not (file.entry and file.entry.skipped) then
    return false
  end
  return not (file.edit and self:setting("core.sparsecheckout", false))
end

---As `put`, but like most commands it passes over a file that is skipped.
---@param file RehearsedFile
---@param version GitVersion?
function Rehearsal:write(file, version)
  if not self:skips(file) then
    self:put(file, version)
  end
end

---@return boolean
function Rehearsal:has_commit()
  return self.checkout.head ~= nil or self.checkout.head_unknown or self.moved == true
end

---@param file RehearsedFile
---@param version GitVersion? nil takes it out of the index
function Rehearsal.stage(file, version)
  file.index, file.tracked, file.sides = version, version ~= nil, nil
end

---@param key string
---@param default boolean
---@return boolean
function Rehearsal:setting(key, default)
  return WorkingTree.is_true(self.call.config[key], self.checkout:setting(key, default))
end

---@param revision GitWord
---@return GitSource? source nil if there is no such revision now
function Rehearsal:existing_source(revision)
  if revision == "HEAD" or revision == "@" then
    return Rehearsal.HEAD
  elseif
    not revision or (self.moved and (revision:find("^HEAD[~^]") or revision:find("^@[~^]")))
  then
    return {}
  end
  local tree, unknown = revisions.tree(self.checkout.repository, revision)
  return (tree or unknown) and { tree = tree } or nil
end

---@param revision GitWord
---@return GitSource? source nil if git would not find it
function Rehearsal:source(revision)
  return self:existing_source(revision) or (self.new_refs and {} or nil)
end

---@param source GitSource
---@param file RehearsedFile
---@return GitVersion?
function Rehearsal:version(source, file)
  if source.tree then
    local version, unknown = self.checkout:version_in(source.tree, file.name)
    return unknown and file.first_head or version
  elseif source.is_head then
    return file.head
  elseif source.is_empty then
    return nil
  end
  return file.first_head
end

---@param words GitWord[]
---@param from_cwd? boolean as for `Pathspec.parse`
---@return Pathspec?
function Rehearsal:pathspec(words, from_cwd)
  return Pathspec.parse(self.checkout.workdir, self.prefix, words, self.call.magic, from_cwd)
end

---@param source GitSource?
---@return string[] names in the index and in the source, as the disk has them
function Rehearsal:names(source)
  local tree = source and (source.tree or self.checkout.head)
  return tables.extend(self.checkout.index:paths(), tree and self.checkout:names_in(tree) or {})
end

---Git refuses a whole command if one of its paths means no file.
---@param pathspec Pathspec
---@param counts fun(file: RehearsedFile): any
---@param source? GitSource where else than in the index such files may be
---@return boolean
function Rehearsal:finds_each(pathspec, counts, source)
  local names
  ---@param item PathspecItem
  local function finds(item)
    local function is_meant(file)
      return Pathspec.item_matches(item, file.name) and counts(file)
    end
    if (item.name ~= "" and is_meant(self:file(item.name))) or self:any(is_meant) then
      return true
    end
    local is_plain = not (source or item.pattern or item.magic.icase)
    if is_plain and not self.checkout.index:holds(item.inside) then
      return false
    end
    names = names or self:names(source)
    for _, name in ipairs(names) do
      if Pathspec.item_matches(item, name) and counts(self:file(name)) then
        return true
      end
    end
    return false
  end
  return #tables.filter(pathspec.included, finds) == #pathspec.included
end

---@param more_rules? string
---@param only_those? boolean
---@return fun(name: string): boolean is_excluded a folder's name ends in a slash
function Rehearsal:exclusion(more_rules, only_those)
  local workdir, known = self.checkout.workdir, nil
  return function(name)
    known = known
      or tracking.excluded(workdir, tables.sorted_keys(self.files), more_rules, only_those)
    if known[name] == nil then
      known[name] = tracking.excluded(workdir, { name }, more_rules, only_those)[name]
    end
    return known[name]
  end
end

---The repositories whose working trees lie in a folder, each ready to play this call.
---@param folder string absolute
---@return table<Rehearsal, string> names relative to it
function Rehearsal:repositories_in(folder)
  local found = {}
  for checkout, other in pairs(self.line.rehearsals) do
    found[other] = filepath.within(checkout.workdir, folder)
    other.call = self.call
  end
  return found
end

return Rehearsal
