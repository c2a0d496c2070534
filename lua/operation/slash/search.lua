local failure = require("base.failure")
local present = require("search.present")
local search = require("search")

local HITS_IN_SESSION = 10

---@async
---@param session Session
---@param request string
---@return Found
local function find(session, request)
  session:prepare_files()
  return search.promptly(session, request, HITS_IN_SESSION)
end

---@type table<string, SlashCommand>
return {
  ["context find"] = function(session, input)
    if input == "" then
      failure.usage("Usage: /context find <words>")
    end
    return present.text(find(session, input))
  end,
}
