-- What the policy operations share: which decisions they take, and how one is headed.
local contract = require("script.contract")
local failure = require("base.failure")
local layers = require("script.layers")
local tables = require("base.tables")

local selection = {}

---@type Parameter
selection.NAMES =
  { name = "names", type = "list?", terminal = "[NAME…]", help = "Only these decisions" }

---@type Parameter
selection.LIMIT = {
  name = "limit",
  type = "integer?",
  terminal = "--limit N",
  help = "Show the newest N (default: 20; all with --json)",
  default = { terminal = 20 },
  parse = function(typed)
    return typed:find("^0*[1-9]%d*$") and math.tointeger(tonumber(typed))
      or failure.usage("--limit takes a whole number of at least 1, not %s", typed)
  end,
}

---@param given string[]?
---@return string[]
function selection.names(given)
  local names = {}
  for _, word in ipairs(given or {}) do
    local name = layers.name_of(word)
    names[name] = contract.of(name)
  end
  return next(names) and tables.sorted_keys(names) or contract.names()
end

---@param project Project
---@param entry LoggedDecision
---@return string
function selection.heading(project, entry)
  local day, time = entry.time:sub(1, 10), entry.time:sub(12, 19)
  local file = layers.shown(project, entry.file)
  return ("%s %sZ  %s  %s: %s"):format(day, time, entry.name, entry.layer, file)
end

return selection
