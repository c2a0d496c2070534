local policy = require("policy")
local present = require("search.present")
local search = require("search")
local settings = require("settings")
local text = require("base.text")

local MAX_WORDING_CHARS = 2000 -- whatever a script answers

---@param wording SearchPromptAnswer
---@return { description: string, query: string }
local function describe_tool(wording)
  return {
    description = text.head(wording.text, MAX_WORDING_CHARS),
    query = text.head(wording.parameter or "", MAX_WORDING_CHARS),
  }
end

---@type table<string, Method>
return {
  ["search/describe"] = {
    params = { session = "session" },
    ---@async
    run = function(_, session)
      return describe_tool((policy.decide(session:project(), "prompts/search", {})))
    end,
  },
  ["search/tool"] = {
    params = {},
    ---@async
    run = function(_, _, client)
      local facts = { settings = settings.of(nil, client.settings).values }
      return describe_tool(policy.decide_for_user("prompts/search", facts))
    end,
  },
  ["search/query"] = {
    params = { session = "session", query = "string" },
    ---@async
    run = function(params, session)
      session:prepare_files()
      local found = search.promptly(session, params.query)
      local result = present.data(found)
      result.text = present.tool_result(session:project(), found)
      return result
    end,
  },
}
