-- The `wk` table that every policy script sees. script/api.lua describes it.
local tables = require("base.tables")
local text = require("base.text")

---@param unit_ms integer
---@return fun(count: number): number ms
local function duration_in(unit_ms)
  return function(count)
    return count * unit_ms
  end
end

local wk = {
  length = text.length,
  head = text.head,
  tail = text.tail,
  trim = text.trim,
  collapse = text.collapse,
  lines = text.lines,
  starts_with = text.starts_with,
  ends_with = text.ends_with,
  matches_any = text.matches_any,
  quote = text.quote,
  tokens = text.tokens,
  count = text.count,
  ellipsize = text.ellipsize,
  map = tables.filter_map,
  filter = tables.filter,
  merge = tables.merge,
  seconds = duration_in(1000),
  minutes = duration_in(60 * 1000),
  hours = duration_in(60 * 60 * 1000),
  days = duration_in(24 * 60 * 60 * 1000),
}

---@param whole string
---@param part string
---@return boolean
function wk.contains(whole, part)
  return whole:find(part, 1, true) ~= nil
end

---@param path string
---@param glob string
---@return boolean
function wk.glob(path, glob)
  local anywhere = not glob:find("/") or text.starts_with(glob, "**/")
  local pattern = glob:gsub("^%*%*/", ""):gsub("^/", ""):gsub("[^%w/*]", "%%%0")
  -- A frontier lets `a/**/b` match a/b as well.
  pattern = pattern:gsub("%*+/?", function(stars)
    local across = stars:find("^%*%*")
    return across and (stars:find("/") and ".-%f[^/]" or ".*") or "[^/]*" .. stars:sub(2)
  end)
  return ("/" .. path):find((anywhere and "/" or "^/") .. pattern .. "$") ~= nil
end

return wk
