-- What `policy log` and `policy replay` share: which decisions they take, and how one is headed.
local contract = require("script.contract")
local failure = require("base.failure")
local layers = require("script.layers")
local tables = require("base.tables")

local selection = {}

local DEFAULT_LIMIT = 20

---@param call Call
---@return string[]
function selection.names(call)
  local names = {}
  for _, word in ipairs(call.words) do
    local name = layers.name_of(word)
    names[name] = contract.of(name)
  end
  return next(names) and tables.sorted_keys(names) or contract.names()
end

---@param call Call
---@return integer? none if all are wanted
function selection.limit(call)
  local given = call.options.limit --[[@as string?]]
  if not given then
    return not call.options.json and DEFAULT_LIMIT or nil
  end
  return given:find("^0*[1-9]%d*$") and math.tointeger(tonumber(given))
    or failure.usage("--limit takes a whole number of at least 1, not %s", given)
end

---@param entry LoggedDecision
---@return string
function selection.heading(entry)
  return ("%s %sZ  %s"):format(entry.time:sub(1, 10), entry.time:sub(12, 19), entry.name)
end

return selection
