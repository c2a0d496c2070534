-- Patterns with `*`, `?` and `[…]`, in which a backslash makes the next character plain.
local Call = require("shell.call")
local uv = require("luv")

local globs = {}

local MAX_PATTERN_BYTES = 1024
local REST_OF_CHARACTER = "[\x80-\xBF]*"
local CLASSES = {
  alnum = "%w",
  alpha = "%a",
  digit = "%d",
  lower = "%l",
  punct = "%p",
  space = "%s",
  upper = "%u",
  xdigit = "%x",
}

---@param text string
---@return string pattern that matches only the text
function globs.escape(text)
  return (text:gsub("[][*?\\!^-]", "\\%0"))
end

---@param character string
---@return string
local function plain(character)
  return character:find("%p") and "%" .. character or character
end

---@param pattern string
---@param at integer just after a "["
---@return string|false|nil set for Lua; nil if the bracket is plain, false if it cannot be read
---@return integer? after
local function bracket(pattern, at)
  local negated = pattern:find("^[!^]", at) ~= nil
  local first = negated and at + 1 or at
  local members = {}
  at = first
  while at <= #pattern do
    local character = pattern:sub(at, at)
    local class, range = pattern:match("^%[:(%l+):%]", at), pattern:match("^%w%-%w", at)
    if character == "]" and at > first then
      local set = table.concat(members)
      return negated and "[^" .. set .. "\x80-\xBF]" .. REST_OF_CHARACTER or "[" .. set .. "]",
        at + 1
    elseif CLASSES[class] or range then
      table.insert(members, range or CLASSES[class])
      at = at + (range and 3 or #class + 4)
    elseif
      pattern:find("^\\?[\x80-\xFF]", at)
      or pattern:find("^%[[:=.]", at)
      or (at > first and pattern:find("^%-[^%]]", at))
    then
      return false
    else
      at = character == "\\" and at + 1 or at
      table.insert(members, plain(pattern:sub(at, at)))
      at = at + 1
    end
  end
  return nil
end

---@param pattern string
---@return string[]? pieces Lua patterns for what lies between its stars
local function pieces_of(pattern)
  local pieces, at = { "" }, 1
  while at <= #pattern do
    local character = pattern:sub(at, at)
    local piece = plain(character)
    at = at + 1
    if character == "*" then
      table.insert(pieces, "")
      piece = ""
    elseif character == "?" then
      piece = "[^\x80-\xBF]" .. REST_OF_CHARACTER
    elseif character == "\\" and at <= #pattern then
      piece, at = plain(pattern:sub(at, at)), at + 1
    elseif character == "[" then
      local set, after = bracket(pattern, at)
      if set == false then
        return nil
      end
      piece, at = set or piece, after or at
    end
    pieces[#pieces] = pieces[#pieces] .. piece
  end
  return pieces
end

---Each piece takes the first place that fits it, so no pattern makes this backtrack.
---@param pattern string for one name
---@param fold_case? boolean
---@return (fun(name: string): boolean)? matches nil if the pattern cannot be read
function globs.matcher(pattern, fold_case)
  -- Lua's patterns nest once for each character of unknown width, and only 200 deep.
  local pieces = #pattern <= 160 and pieces_of(fold_case and pattern:lower() or pattern)
  if not pieces then
    return nil
  end
  pieces[1] = "^" .. pieces[1]
  pieces[#pieces] = pieces[#pieces] .. "$"
  return function(name)
    name = fold_case and name:lower() or name
    local last = 0 ---@type integer?
    for _, piece in ipairs(pieces) do
      last = select(2, name:find(piece, last + 1))
      if not last then
        return false
      end
    end
    return true
  end
end

---@param pattern string
---@return boolean
function globs.has_wildcard(pattern)
  local bare = pattern:gsub("\\.", "_")
  local opening = bare:find("[", 1, true)
  return bare:find("[*?]") ~= nil or (opening ~= nil and bare:find("]", opening, true) ~= nil)
end

---@class GlobOptions
---@field fold_case? boolean
---@field hidden? boolean a wildcard matches a leading dot too

---@param scene Scene
---@param folder string?
---@param pattern string for one name
---@param options GlobOptions
---@return string[]?
local function names_in(scene, folder, pattern, options)
  local matches = globs.matcher(pattern, options.fold_case)
  local names = matches and folder and scene:list(folder)
  if not (matches and names) then
    return nil
  end
  local found, hidden = {}, options.hidden or pattern:find("^\\?%.")
  scene:spend(#pattern // 8 + #names * #pattern // 256)
  for _, name in ipairs(names) do
    if (hidden or name:sub(1, 1) ~= ".") and matches(name) then
      table.insert(found, name)
    end
  end
  return found
end

---@param scene Scene
---@param cwd string?
---@param pattern string
---@param options? GlobOptions
---@return string[]? paths spelt as the pattern is; nil if they cannot be known
function globs.expand(scene, cwd, pattern, options)
  if #pattern > MAX_PATTERN_BYTES then
    return nil
  end
  local place = Call.new(scene, { cwd = cwd, output = "none" })
  local found, listed = { "" }, false
  for name, slash in pattern:gmatch("([^/]*)(/?)") do
    local longer = {}
    listed = globs.has_wildcard(name)
    for _, start in ipairs(found) do
      local names = { (name:gsub("\\(.)", "%1")) } ---@type string[]?
      if listed then
        names = names_in(scene, place:path(start == "" and "." or start), name, options or {})
      end
      if not names then
        return nil
      end
      scene:spend()
      for _, match in ipairs(names) do
        if not listed or slash == "" or place:kind(start .. match) == "directory" then
          table.insert(longer, start .. match .. slash)
        end
      end
    end
    found = longer
  end
  if listed then
    return found
  end
  local existing = {}
  for _, word in ipairs(found) do
    local path = place:path(word)
    if path and (scene:kind(path) or uv.fs_readlink(path)) then
      table.insert(existing, word)
    end
  end
  return existing
end

return globs
