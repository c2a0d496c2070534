-- What a tool call says that it will do, in terms of real files.
local filepath = require("base.filepath")
local fs = require("base.fs")
local tables = require("base.tables")
local true_name = require("base.true_name")

---@class RealEffect: FileEffect
---@field alias string its path with links not resolved

---@class Intent
---@field files table<string, RealEffect> what it changes, by real path; the gravest effect on each
---@field folders table<string, RealEffect[]> what it does to all that is in them, by real path
---@field reads table<string, RealEffect> by real path
---@field programs ProgramCall[]
---@field opaque boolean it may change files that it does not name
---@field waits boolean it may take long, whatever its programs are

local intent = {}

---A command whose text the host has not given.
---@type Intent
intent.ANYTHING =
  { files = {}, folders = {}, reads = {}, programs = {}, opaque = true, waits = true }

---@type table<Effect, integer>
local GRAVITY =
  { touch = 1, append = 2, edit = 3, rewrite = 4, move = 5, overwrite = 6, delete = 7 }

---@param effect string
---@return boolean
function intent.is_change(effect)
  return GRAVITY[effect] ~= nil
end

---Whether none of the content need be left at its path.
---@param effect Effect
---@return boolean
function intent.replaces(effect)
  return GRAVITY[effect] >= GRAVITY.move
end

---Whether it can take away a line that the call does not quote.
---@param effect Effect
---@return boolean
function intent.can_destroy(effect)
  return GRAVITY[effect] >= GRAVITY.rewrite
end

---@param read FileEffect
---@param content string? absent if the file is too large to keep
---@return boolean
function intent.prints_whole(read, content)
  if read.first_lines and content then
    return select(2, content:gsub("[^\n]*\n?", "")) <= read.first_lines
  end
  return not read.partial
end

---@param read FileEffect?
---@return number lines that it prints from the start
local function extent(read)
  if not read then
    return -1
  end
  return not read.partial and math.huge or read.first_lines or 0
end

---@param effect FileEffect
---@return string
local function real_path_of(effect)
  local path = effect.path
  if effect.unfollowed and not filepath.is_top(path) then
    return true_name.of(fs.in_real_folder(path))
  end
  return fs.destination(path) or fs.real_path(path)
end

---@param use ToolUse
---@return Reading? reading nil if the host has not said what the call does
local function reading_of(use)
  local cwd = use.cwd and filepath.native(use.cwd)
  if use.kind == "shell" and use.command then
    local options = { dialect = use.dialect or "bash", cwd = cwd, home = filepath.expand_home("~") }
    return require("shell").read(use.command, options)
  elseif use.kind == "write" then
    local effects = use.patch and require("shell.patch").effects(use.patch, cwd) or {}
    for _, file in ipairs(use.files or {}) do
      local path = filepath.normalise(filepath.native(file.path))
      table.insert(effects, { path = path, effect = file.effect })
    end
    return { effects = effects, programs = {}, unknown = false }
  end
  return nil
end

---@param use ToolUse
---@return Intent
function intent.of(use)
  local reading = reading_of(use)
  if not reading then
    return intent.ANYTHING
  end
  local files, folders, reads = {}, {}, {}
  for _, effect in ipairs(reading.effects) do
    local path = real_path_of(effect)
    local kind, earlier = fs.kind(path), files[path]
    local background = effect.background or use.background
    effect = tables.merge(effect, { path = path, alias = effect.path, background = background })
    if effect.effect == "read" then
      if kind == "file" and not background and extent(effect) > extent(reads[path]) then
        reads[path] = effect
      end
    elseif kind == "file" or not kind then
      if not earlier or GRAVITY[effect.effect] > GRAVITY[earlier.effect] then
        files[path] = effect
      end
    end
    if effect.tree and kind ~= "file" and effect.effect ~= "read" then
      folders[path] = tables.extend(folders[path] or {}, { effect })
    end
  end
  return {
    files = files,
    folders = folders,
    reads = reads,
    programs = reading.programs,
    opaque = reading.unknown or reading.programs[1] ~= nil,
    waits = reading.unknown or reading.waits == true,
  }
end

---@param self Intent
---@param path string
---@return RealEffect[] on the folders that it lies in
function intent.effects_around(self, path)
  local effects, folder = {}, filepath.parent(path)
  while folder ~= path do
    tables.extend(effects, self.folders[folder] or {})
    folder, path = filepath.parent(folder), folder
  end
  return effects
end

---@param self Intent
---@param path string
---@param has_run? boolean then a folder that was copied from may be gone, and is not asked
---@return RealEffect?
function intent.effect_on(self, path, has_run)
  local gravest = self.files[path]
  local around = next(self.folders) and intent.effects_around(self, path) or {}
  for _, folder in ipairs(tables.extend(around, self.folders[path] or {})) do
    if not (gravest and GRAVITY[gravest.effect] >= GRAVITY[folder.effect]) then
      local source = folder.source
      if
        not source
        or fs.kind(filepath.join(source, assert(filepath.within(path, folder.path))))
        or has_run and not fs.kind(source)
      then
        gravest = folder
      end
    end
  end
  return gravest
end

return intent
