-- One command of a line: where it runs, where its output goes, and the noting of its effects.
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local uv = require("luv")

local WINDOWS = system.name == "windows"
local MAX_PATH_BYTES = 4096

---A word after expansion; false if it cannot be known.
---@alias Argument string|false

---@class CallInput
---@field text? string of a here-document or a here-string
---@field expands? boolean the shell would first expand what `text` holds
---@field file? Argument

---@class CallSetting
---@field cwd? string
---@field output "whole"|"partial"|"none" how much of what it prints reaches the line's own output
---@field input? CallInput
---@field conditional? boolean it may not run
---@field background? boolean
---@field variables? table<string, string> those known to be in its environment
---@field substituted? Argument the program of the last `$(…)` in its words

---@class ShellCall: CallSetting
---@field scene Scene
---@field words Argument[] the program and its arguments, once one runs
---@field prints? string all of its output, but for line ends after it
---@field printed? FileEffect the read of a file that is all of its output
---@field passes_lines? integer its output is so many of the first lines of its input
local Call = {}
Call.__index = Call

---@param scene Scene
---@param setting CallSetting becomes the call
---@return ShellCall
function Call.new(scene, setting)
  local call = setmetatable(setting, Call) --[[@as ShellCall]]
  call.scene = scene
  return call
end

---@param word Argument?
---@return boolean
local function is_device(word)
  return word and word:find("^/dev/") ~= nil and not word:find("^/dev/shm/") or false
end
Call.is_device = is_device

---The word as a path from the top, with any ".." still in it.
---@param word Argument?
---@return string?
function Call:spelling(word)
  if not word or word == "" or #word > MAX_PATH_BYTES or word:find("\0", 1, true) then
    return nil
  end
  self.scene:spend(1 + (#word + #(self.cwd or "")) // 64)
  if WINDOWS then
    word = filepath.with_slashes(word)
    if self.scene.options.dialect ~= "powershell" and word:find("^/[^/]") then
      -- Git Bash has the drives at /c and so on. Where it keeps the rest is its own affair.
      local drive, rest = (word .. "/"):match("^/(%a)(/.*)")
      return drive and drive:upper() .. ":" .. rest
    end
  end
  if filepath.is_absolute(word) then
    return word
  end
  return self.cwd and filepath.resolve(self.cwd, word)
end

---The kernel takes ".." from where a link points, and not at all from a folder that is missing.
---@param scene Scene
---@param path string
---@return string? path normalised
local function climb(scene, path)
  local reached = "/"
  for name in filepath.names(path) do
    scene:spend()
    if name == ".." then
      if scene:kind(reached) ~= "directory" then
        return nil
      end
      reached = filepath.parent(uv.fs_readlink(reached) and fs.realpath(reached) or reached)
    elseif name ~= "." then
      reached = filepath.join(reached, name)
    end
  end
  return reached
end

---@param word Argument?
---@return string? path absolute and normalised; nil if it cannot be known
function Call:path(word)
  local path = self:spelling(word)
  if path and (path:find("/.", 1, true) or path:find("//", 1, true) or path:sub(-1) == "/") then
    local by_spelling = WINDOWS or self.scene.options.dialect == "powershell"
    if by_spelling or not filepath.goes_up(path) then
      path = filepath.normalise(path)
    else
      path = climb(self.scene, path)
    end
  end
  return path and not self.scene:crosses_new_link(path) and path or nil
end

---@param word Argument?
---@return string? kind as `fs.kind` gives it
function Call:kind(word)
  local path = self:path(word)
  return path and self.scene:kind(path)
end

---@param word Argument?
---@return boolean missing it is sure to name nothing
function Call:lacks(word)
  local path = not is_device(word) and word ~= "-" and self:path(word)
  return path and self.scene:is_missing(path) or false
end

---@param word Argument?
---@param kind? string what it must be
---@return boolean? exists nil if that is not sure
function Call:exists(word, kind)
  local path = not (self.scene:is_in_doubt() or self.background or is_device(word))
    and self:path(word)
  if not path then
    return nil
  end
  local found = self.scene:kind(path)
  return found ~= nil and found == (kind or found)
end

function Call:unknown()
  self.scene.reading.unknown = true
end

---@param path string
---@param outcome PathOutcome
function Call:leave(path, outcome)
  self.scene:leave(path, outcome, self.conditional or self.background)
end

---@private
---@param found FileEffect
function Call:foresee(found)
  local scene, path = self.scene, found.path
  local kind = scene:kind(path)
  if found.effect == "delete" or found.effect == "move" then
    if kind ~= "directory" or found.tree or uv.fs_readlink(path) then
      self:leave(path, "gone")
    end
  elseif found.source then
    self:leave(path, "copy")
  elseif (not kind or found.unfollowed) and scene:kind(filepath.parent(path)) == "directory" then
    self:leave(path, "file")
  end
end

---@param effect Effect any but "read"
---@param word Argument?
---@param details? { tree: boolean?, source: string?, unfollowed: boolean? }
function Call:add(effect, word, details)
  if word == "" or is_device(word) then
    return
  end
  local path = self:path(word)
  if not path then
    return self:unknown()
  end
  local found = { effect = effect, path = path, background = self.background or nil }
  for key, value in pairs(details or {}) do
    found[key] = value or nil
  end
  found.unfollowed = found.unfollowed or self.scene:has_lost_link(path) or nil
  table.insert(self.scene.reading.effects, found)
  self:foresee(found)
end

---@param word Argument
function Call:make_folder(word)
  local path = self:path(word)
  if not path then
    return self:unknown()
  elseif not self.scene:kind(path) then
    self:add("touch", path)
    self:leave(path, "directory")
  end
end

---A read of an unknown file changes nothing, so it leaves the reading known.
---@param word Argument
---@param partial? boolean the program may not print all of it
---@param first_lines? integer how many of them it does print
---@return boolean readable it is a file, and is there
---@return FileEffect? read
function Call:read(word, partial, first_lines)
  local path = not is_device(word) and self:path(word)
  if not path then
    return false
  end
  local kind = self.scene:kind(path)
  if self.output == "none" or (kind and kind ~= "file") then
    return kind == "file"
  end
  local is_shown = self.output == "whole"
    and not (self.conditional or self.background or self.scene.swapped)
  local read = {
    effect = "read",
    path = path,
    partial = partial or not is_shown or nil,
    first_lines = is_shown and first_lines or nil,
    background = self.background or nil,
  }
  table.insert(self.scene.reading.effects, read)
  return kind == "file", read
end

---@param word string
---@return string name in lower case, without its folder or `.exe`
function Call.program_name(word)
  local name = filepath.name(filepath.with_slashes(word)):lower()
  return name:sub(-4) == ".exe" and name:sub(1, -5) or name
end

---Notes the program as one whose effects are not known.
function Call:run_unread()
  table.insert(self.scene.reading.programs, {
    name = Call.program_name(self.words[1] --[[@as string]]),
    arguments = table.move(self.words, 2, #self.words, 1, {}),
    cwd = self.cwd,
  })
end

return Call
