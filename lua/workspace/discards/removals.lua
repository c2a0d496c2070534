-- Git's commands that delete or move working files.
local Pathspec = require("place.repository.pathspec")
local Rehearsal = require("workspace.discards.rehearsal")
local filepath = require("base.filepath")
local fs = require("base.fs")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")
local worktrees = require("place.repository.worktrees")

local removals = {}

---@param rehearsal Rehearsal
---@param folder string absolute
local function remove_repositories(rehearsal, folder)
  for inner in pairs(rehearsal:repositories_in(folder)) do
    inner:reach(true)
    inner:each(function(file)
      inner:put(file, nil)
    end)
  end
end

---@param checkout WorkingTree
---@param folder string a name
---@return boolean
local function is_in_submodule(checkout, folder)
  for slash in (folder .. "/"):gmatch("()/") do
    if checkout.index:find(folder:sub(1, slash - 1)) then
      return true
    end
  end
  return false
end

---Git takes a folder that holds nothing but ignored files for an ignored one.
---@param workdir string
---@param folder string a name with a slash at its end
---@param is_excluded fun(name: string): boolean
---@return boolean
local function is_all_excluded(workdir, folder, is_excluded)
  if is_excluded(folder) then
    return true
  end
  for _, inner in ipairs(fs.list(filepath.join(workdir, folder))) do
    local name = folder .. inner
    if (uv.fs_lstat(filepath.join(workdir, name)) or {}).type == "directory" then
      if not is_all_excluded(workdir, name .. "/", is_excluded) then
        return false
      end
    elseif not is_excluded(name) then
      return false
    end
  end
  return true
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function removals.clean(rehearsal, parsed)
  local given, checkout = parsed.given, rehearsal.checkout
  local rules = parsed.values.exclude or {}
  local pathspec = rehearsal:pathspec(parsed.operands, true)
  local allowed = given.force or not rehearsal:setting("clean.requireforce", true)
  if not pathspec or not allowed or (given.x and given.X) or tables.set(rules)[false] then
    return
  end
  rehearsal:reach(true, pathspec)
  local is_excluded = rehearsal:exclusion(table.concat(rules, "\n"), given.x ~= nil)
  local takes_folders = given.d or #parsed.operands > 0
  local function is_meant(name)
    return pathspec:matches(name) and is_excluded(name) == (given.X ~= nil)
  end
  local entered = {}
  local function enters(folder)
    if entered[folder] == nil then
      entered[folder] = folder == ""
        or checkout.index:holds(folder)
        or (given.X ~= nil and not is_all_excluded(checkout.workdir, folder, is_excluded))
    end
    return entered[folder]
  end
  rehearsal:each(function(file)
    if file.work and not file.tracked and is_meant(file.name) then
      if takes_folders or enters(file.name:match("^.*/") or "") then
        rehearsal:put(file, nil)
      end
    end
  end)
  if takes_folders and (given.force or 0) > 1 then
    for inner, name in pairs(rehearsal:repositories_in(checkout.workdir)) do
      if inner ~= rehearsal and not is_in_submodule(checkout, name) and is_meant(name .. "/") then
        remove_repositories(rehearsal, inner.checkout.workdir)
      end
    end
  end
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function removals.rm(rehearsal, parsed)
  local given = parsed.given
  local pathspec = #parsed.operands > 0 and rehearsal:pathspec(parsed.operands, true)
  if
    not pathspec
    or not (given["ignore-unmatch"] or rehearsal:finds_each(pathspec, Rehearsal.is_tracked))
  then
    return
  end
  for _, item in ipairs(given.r and {} or pathspec.included) do
    if rehearsal.checkout.index:holds(item.inside) then
      return
    end
  end
  rehearsal:reach(false, pathspec)
  local function is_meant(file)
    return file.tracked and pathspec:matches(file.name)
  end
  local function needs_force(file)
    if not is_meant(file) or file.sides or not file.work then
      return false
    end
    local changed, staged = file.work ~= file.index, file.index ~= file.head
    if given.cached then
      return changed and staged
    end
    return changed or staged
  end
  if given.force or not rehearsal:any(needs_force) then
    rehearsal:each(function(file)
      if is_meant(file) then
        Rehearsal.stage(file, nil)
        if not given.cached then
          rehearsal:write(file, nil)
        end
      end
    end)
  end
end

---@param rehearsal Rehearsal
---@param from RehearsedFile
---@param to RehearsedFile
local function move(rehearsal, from, to)
  rehearsal:put(to, from.work)
  to.index, to.tracked, to.sides = from.index, from.tracked, nil
  to.edit = from.edit or (to.edit and not to.edit.lost_by and to.edit or nil)
  from.edit, from.work = nil, nil
  Rehearsal.stage(from, nil)
end

---@param rehearsal Rehearsal
---@param from string
---@param to string
---@param force boolean
---@return table<string, string>? moves of files, by name; nil if git would refuse
local function plan_move(rehearsal, from, to, force)
  local file, target = rehearsal:file(from), rehearsal:file(to)
  local is_taken = fs.kind(filepath.join(rehearsal.checkout.workdir, to)) == "directory"
  if from == to or is_taken then
    return nil
  elseif file.tracked and file.work and not file.sides then
    return (force or not target.work) and { [from] = to } or nil
  elseif target.work or not rehearsal.checkout.index:holds(from .. "/") then
    return nil
  end
  rehearsal:reach(true, rehearsal:pathspec({ ":(top,literal)" .. from }))
  local moves = {}
  for name, inner in pairs(rehearsal.files) do
    if inner.work and text.starts_with(name, from .. "/") then
      moves[name] = to .. name:sub(#from + 1)
    end
  end
  return moves
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function removals.mv(rehearsal, parsed)
  local workdir = rehearsal.checkout.workdir
  local names = tables.filter_map(parsed.operands, function(word)
    return word and Pathspec.name_of(workdir, rehearsal.prefix, word) or nil
  end)
  if #names < 2 or #names < #parsed.operands then
    return
  end
  local last = table.remove(names)
  local into = fs.kind(filepath.join(workdir, last)) == "directory"
  local needs_folder = #names > 1 or text.ends_with(parsed.operands[2] or "", "/")
  if needs_folder and not into then
    return
  end
  local moves = {}
  for _, name in ipairs(names) do
    local to = into and (last == "" and "" or last .. "/") .. filepath.name(name) or last
    local planned = plan_move(rehearsal, name, to, parsed.given.force ~= nil)
    if not (planned or parsed.given.k) then
      return
    end
    moves = tables.merge(moves, planned or {})
  end
  for from, to in pairs(moves) do
    move(rehearsal, rehearsal:file(from), rehearsal:file(to))
  end
end

---@param rehearsal Rehearsal
---@param parsed GitArguments
function removals.worktree(rehearsal, parsed)
  local word = parsed.operands[2]
  if parsed.operands[1] ~= "remove" or not word or #parsed.operands > 2 then
    return
  end
  -- It goes by the end of its path, if no other ends so.
  local linked = worktrees.linked(rehearsal.checkout.repository)
  local meant = tables.filter(linked, function(worktree)
    return text.ends_with(worktree.workdir, "/" .. word)
  end)
  if #meant ~= 1 then
    local path =
      fs.real_path(filepath.normalise(filepath.resolve(rehearsal.call.cwd --[[@as string]], word)))
    meant = tables.filter(linked, function(worktree)
      return worktree.workdir == path
    end)
  end
  if meant[1] and (parsed.given.force or 0) > (meant[1].locked and 1 or 0) then
    local place = rehearsal.line.holders:of_folder(meant[1].workdir)
    if place then
      Rehearsal.of(place.checkout, rehearsal.line)
    end
    remove_repositories(rehearsal, meant[1].workdir)
  end
end

return removals
