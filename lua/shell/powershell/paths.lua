-- The files that PowerShell's path arguments stand for.
local globs = require("shell.globs")
local system = require("base.system")
local tables = require("base.tables")

local paths = {}

local WINDOWS = system.name == "windows"
local NO_FILES = tables.set({ "alias", "cert", "env", "function", "hkcu", "hklm", "variable" })

---PowerShell takes either slash on every system.
---@param call ShellCall
---@param word Argument
---@return Argument? word nil if it is no file at all, as with `Env:PATH`
function paths.literal(call, word)
  if not word then
    return false
  end
  call.scene:spend(1 + #word // 64)
  word = word:gsub("\\", "/")
  local drive, home = word:match("^([^/:]+):"), call.scene.options.home
  if word == "" or NO_FILES[(drive or ""):lower()] or (WINDOWS and word:lower() == "nul") then
    return nil
  elseif drive and not (WINDOWS and #drive == 1) then
    return false
  elseif word == "~" or word:find("^~/") then
    return home and home .. word:sub(2) or false
  end
  return word
end

---@param call ShellCall
---@param word Argument
---@param force? boolean hidden files match too. On Windows a leading dot hides nothing
---@return Argument[]
function paths.matching(call, word, force)
  local path = paths.literal(call, word)
  if not (path and path:find("[*?[]")) then
    return { path }
  end
  local options = { fold_case = true, hidden = WINDOWS or force }
  return globs.expand(call.scene, call.cwd, (path:gsub("`", "\\")), options) or { false }
end

---For what writes a single file: a wildcard must match just one.
---@param call ShellCall
---@param word Argument
---@return Argument? word nil if nothing is written
function paths.single(call, word)
  local found = paths.matching(call, word)
  if #found == 1 then
    return found[1]
  end
  return nil
end

---Outside Windows, PowerShell expands an unquoted wildcard for another program. On Windows that is
---left to the program.
---@param call ShellCall
---@param word string
---@return Argument[]
function paths.for_program(call, word)
  if word == "~" or word:find("^~[/\\]") then
    return { not WINDOWS and paths.literal(call, word) or false }
  elseif WINDOWS or not word:find("[*?[]") then
    return { word }
  end
  local found = paths.matching(call, word)
  return #found > 0 and found or { word }
end

---@param patterns PwshValue
---@param word string
---@return boolean? matches nil if that is unknown
local function name_matches(patterns, word)
  for _, pattern in ipairs(patterns.items) do
    local matches = pattern and globs.matcher(pattern, true)
    if not matches then
      return nil
    elseif matches(word:match("^.*/(.+)") or word) then
      return true
    end
  end
  return false
end

local WANTED_IF_MATCHING = { filter = true, include = true, exclude = false }

---@param call ShellCall
---@param given PwshArguments
---@param words Argument[]
---@return Argument[]
local function narrowed(call, given, words)
  for name, wanted in pairs(WANTED_IF_MATCHING) do
    if given[name] and given.recurse then
      return { false } -- it picks among the files at every depth
    elseif given[name] then
      call.scene:spend(#words * #given[name].items)
      local kept = {}
      for _, word in ipairs(words) do
        local matches = word and name_matches(given[name], word)
        if not word or matches == nil then
          table.insert(kept, false)
        elseif matches == wanted then
          table.insert(kept, word)
        end
      end
      words = kept
    end
  end
  return words
end

---What a cmdlet's -Path or -LiteralPath names.
---@param call ShellCall
---@param given PwshArguments
---@param otherwise? PwshValue the paths if it has neither
---@return Argument[]
function paths.given(call, given, otherwise)
  local words, named = {}, given.literalpath or given.path or otherwise
  for _, item in ipairs(named and named.items or { false }) do
    if given.literalpath then
      tables.extend(words, { paths.literal(call, item) })
    else
      tables.extend(words, paths.matching(call, item, given.force ~= nil))
    end
  end
  return narrowed(call, given, words)
end

return paths
