local async = require("base.async")
local job = require("base.job")
local policy = require("policy")
local present = require("search.present")
local search = require("search")
local text = require("base.text")

local HITS_IN_SESSION = 10
local MAX_WORDING_CHARS = 2000

---@async
---@param session Session
---@param request string
---@return Found
local function find(session, request)
  session:prepare_files()
  return search.promptly(session, request, HITS_IN_SESSION)
end

---@param wording SearchPromptAnswer
---@return { description: string, query: string }
local function describe_tool(wording)
  return {
    description = text.head(wording.text, MAX_WORDING_CHARS),
    query = text.head(wording.parameter or "", MAX_WORDING_CHARS),
  }
end

---@type Future?
local swept

---@type Service
return {
  methods = {
    ["search/describe"] = {
      params = { session = "session" },
      run = function(_, session)
        return describe_tool((policy.decide(session:project(), "prompts/search", {})))
      end,
    },
    ["search/tool"] = {
      params = {},
      run = function()
        return describe_tool(policy.decide_for_user("prompts/search", {}))
      end,
    },
    ["search/query"] = {
      params = { session = "session", query = "string" },
      run = function(params, session)
        local found = find(session, params.query)
        local result = present.data(found)
        result.text = present.tool_result(session:project(), found)
        return result
      end,
    },
  },
  on_open = function()
    swept = swept or async.spawn(job.run, "search.index_files", "sweep")
  end,
  ---@async
  on_stop = function()
    search.settle()
    if swept then
      swept:wait()
    end
  end,
}
