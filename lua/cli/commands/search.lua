local failure = require("base.failure")
local present = require("search.present")
local search = require("search")
local terminal = require("operation.terminal")

local DEFAULT_LIMIT = 10
local MAX_LIMIT = 200

---@param given string|true|nil
---@return integer
local function limit_of(given)
  local limit = math.tointeger(tonumber(given or DEFAULT_LIMIT)) or 0
  if limit < 1 or limit > MAX_LIMIT then
    failure.usage("--limit takes a whole number from 1 to %d", MAX_LIMIT)
  end
  return limit
end

---@param bytes_left integer?
local function show_progress(bytes_left)
  terminal.show_progress(
    bytes_left and ("Indexing: %d MB to go"):format(math.ceil(bytes_left / 1e6)) or ""
  )
end

---@type Command
return {
  summary = "Search memory, skills and archived sessions",
  details = "A hit holds every word. There is no query syntax; put -- before a word like --force.",
  words = "WORDS…",
  options = {
    {
      name = "limit",
      value = "N",
      help = ("Show up to N hits (default: %d)"):format(DEFAULT_LIMIT),
    },
  },
  json = { hits = {} },
  run = function(call)
    local request, limit = table.concat(call.words, " "), limit_of(call.options.limit)
    local found = search.completely(call.project, request, limit, show_progress)
    local styled = terminal.wants_colour()
    return { data = present.data(found), text = present.text(found, styled), styled = styled }
  end,
}
