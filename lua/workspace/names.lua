-- Names as scripts see them: escaped as inside a JSON string, so that none passes for a line of text.
local json = require("base.json")
local text = require("base.text")

local names = {}

local MAX_CHARS = 4096 -- any path, unless it is full of escapes
local LONGEST_ESCAPE = 6

---@param name string
---@return string
function names.escaped(name)
  local escaped = text.escape(text.valid(name))
  if text.length(escaped) <= MAX_CHARS then
    return escaped
  end
  return text.escape(text.ellipsize(text.valid(name), MAX_CHARS // LONGEST_ESCAPE))
end

---Whether `worded` has the name by itself, and not as a part of a longer one.
---@param worded string
---@param name string
---@return boolean
function names.is_in(worded, name)
  local first, last = worded:find(name, 1, true)
  while first do
    local before, after = worded:sub(first - 1, first - 1), worded:sub(last + 1, last + 2)
    if not (before:find("[%w_./-]") or after:find("^%.?[%w_/-]")) then
      return true
    end
    first, last = worded:find(name, first + 1, true)
  end
  return false
end

---Whether a name is in `worded` with its escapes undone, or just those of its control characters.
---@param worded string
---@param entries { path: string }[]
---@return boolean
function names.are_unescaped(worded, entries)
  for _, entry in ipairs(entries) do
    local raw = entry.path:find("\\", 1, true) and json.decode('"' .. entry.path .. '"')
    if raw and raw:find("%c") and worded:gsub("\\", ""):find((raw:gsub("\\", "")), 1, true) then
      return true
    elseif raw and not entry.path:find(raw, 1, true) and worded:find(raw, 1, true) then
      return true
    end
  end
  return false
end

return names
