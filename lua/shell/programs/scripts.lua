-- Whether a script of sed, awk or perl is sure to write no file and to run nothing.
local as_pattern = require("base.text").as_pattern

local scripts = {}

local MAX_BYTES = 64 * 1024

---@param scene Scene
---@param text string
---@param at integer? just after an opening delimiter
---@param delimiter string
---@return integer? after the closing one
local function skip_to(scene, text, at, delimiter)
  local stops = "[\\" .. as_pattern(delimiter) .. "]"
  while at do
    scene:spend()
    at = text:find(stops, at)
    if at and text:sub(at, at) == delimiter then
      return at + 1
    end
    at = at and at + 2
  end
  return nil
end

---@param scene Scene
---@param text string
---@param at integer at the delimiter of `s/…/…/` or `y/…/…/`
---@return integer? after
local function skip_pair(scene, text, at)
  local delimiter = text:match("^[^\\\n]", at)
  return delimiter and skip_to(scene, text, skip_to(scene, text, at + 1, delimiter), delimiter)
end

---@param scene Scene
---@param text string
---@return boolean
function scripts.sed_only_prints(scene, text)
  scene:spend(#text // 64)
  local at = 1 ---@type integer?
  while at and #text <= MAX_BYTES do
    scene:spend()
    at = text:match("^[%s%d;,$!~+{}=dDgGhHlnNpPqQxzFIM]*()", at) --[[@as integer]]
    local command = text:sub(at, at)
    if command == "" then
      return true
    elseif command == "/" then
      at = skip_to(scene, text, at + 1, "/")
    elseif command == "\\" and text:find("^[^\\\n]", at + 1) then
      at = skip_to(scene, text, at + 2, text:sub(at + 1, at + 1))
    elseif command == "s" or command == "y" then
      at = skip_pair(scene, text, at + 1)
      at = at and text:match("^[gpiImM%d]*()", at)
    elseif command:find("[aic]") then
      at = skip_to(scene, text, at + 1, "\n") or #text + 1
    elseif command:find("[#rR]") then
      at = text:match("^[^\n]*()", at)
    elseif command:find("[:btT]") then
      at = text:match("^[^;\n]*()", at)
    else
      return false
    end
  end
  return false
end

---A ">" that follows `print` may redirect, and one that comes before any only compares.
---@param scene Scene
---@param text string
---@return boolean
function scripts.awk_only_prints(scene, text)
  scene:spend(#text // 64)
  if #text > MAX_BYTES or text:find("system", 1, true) or text:find("@", 1, true) then
    return false
  end
  local printing = text:find("print", 1, true)
  return not (
    text:gsub("||", ""):find("|", 1, true) or (printing and text:find(">", printing, true))
  )
end

---@param scene Scene
---@param text string
---@return boolean
function scripts.perl_only_substitutes(scene, text)
  scene:spend(#text // 64)
  if
    #text > MAX_BYTES
    or text:find("[@$]{%s*[^%w%s]")
    or text:find("%(%?%??{")
    or text:find("[@$]{%w+[^%w}]")
  then
    return false
  end
  local at = 1 ---@type integer?
  while at do
    at = text:match("^[%s;]*()", at) --[[@as integer]]
    if at > #text then
      return true
    end
    at = text:find("^s[/|#!,:~]", at) and skip_pair(scene, text, at + 1)
    at = at and text:match("^[gimsx]*()", at)
  end
  return false
end

return scripts
