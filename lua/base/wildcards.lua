-- The shells of Windows leave `*` and `?` to the program.
local filepath = require("base.filepath")
local fs = require("base.fs")
local system = require("base.system")
local tables = require("base.tables")

local wildcards = {}

local PATTERNS = { ["*"] = ".*", ["?"] = "[^\x80-\xBF][\x80-\xBF]*" }

---@param path string
---@return string[] paths that its last name matches; with none, the path itself
local function matches(path)
  local folder, wanted = path:match("^(.-)([^/]*)$")
  if not wanted:find("[*?]") then
    return { path }
  end
  local pattern = wanted:lower():gsub("%p", function(mark)
    return PATTERNS[mark] or ("%" .. mark)
  end)
  local found = tables.filter_map(fs.list(filepath.absolute(folder)), function(name)
    return name:lower():find("^" .. pattern .. "$") and folder .. name
  end)
  return found[1] and found or { path }
end

---@param words string[] from the command line
---@return string[] paths
function wildcards.expand(words)
  local paths = {}
  for _, word in ipairs(words) do
    local path = filepath.from_argument(word)
    tables.extend(paths, system.name == "windows" and matches(path) or { path })
  end
  return paths
end

return wildcards
