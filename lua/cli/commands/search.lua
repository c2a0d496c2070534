local failure = require("base.failure")
local present = require("search.present")
local search = require("search")
local uv = require("luv")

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

---@param fd integer
---@return boolean
local function is_terminal(fd)
  return uv.guess_handle(fd) == "tty" and os.getenv("TERM") ~= "dumb"
end

---@return fun(bytes_left: integer?)
local function progress_line()
  local shown = false
  return function(bytes_left)
    if is_terminal(2) and (shown or bytes_left) then
      shown = bytes_left ~= nil
      local status = shown and ("Indexing: %d MB to go"):format(math.ceil(bytes_left / 1e6))
      io.stderr:write("\r\27[K", status or "")
    end
  end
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
    local found = search.completely(call.project, request, limit, progress_line())
    local styled = is_terminal(1) and (os.getenv("NO_COLOR") or "") == ""
    return { data = present.data(found), text = present.text(found, styled), styled = styled }
  end,
}
