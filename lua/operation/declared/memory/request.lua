-- The agent's tool project_memory.
local tables = require("base.tables")
local text = require("base.text")

local MAX_RESULT_CHARS = 12000 -- whatever a script answers
local SUCCESSES = tables.set({ "remembered", "known", "forgotten", "held" })

---@param outcome Outcome
---@param project Project
---@return string
local function word_result(outcome, project)
  local facts = tables.merge(outcome.data)
  facts.text = facts.text and text.escape(facts.text)
  if facts.entries then
    local listed =
      tables.first(facts.entries, require("policy.tuning").memory_tool(project).candidates)
    facts.unlisted = #facts.entries - #listed
    facts.entries = tables.filter_map(listed, function(entry)
      return { id = entry.id, text = text.escape(entry.text) }
    end)
  end
  local said = require("policy").decide(project, "prompts/memory_tool", facts).text
  said = require("model.framing").escape_tags(said, require("memory.briefing_text").TAGS)
  return text.ellipsize(said, MAX_RESULT_CHARS)
end

---@type Operation
return {
  summary = "Remember or forget one thing, as an agent",
  parameters = {
    {
      name = "action",
      type = "string",
      choices = { "remember", "forget" },
      help = "remember or forget",
    },
    { name = "text", type = "string", help = "What to remember, or enough of the entry to forget" },
    {
      name = "scope",
      type = "string?",
      choices = { "local", "team", "personal" },
      help = "Whom it is to reach",
    },
  },
  callers = "anyone", -- it is screened, and whatever reaches far waits for a person
  work = "waiting",
  terminal = false,
  tool = {
    name = "project_memory",
    is_read_only = false,
    policy = "prompts/memory_tool",
    parameters = { action = "action_parameter", text = "text_parameter", scope = "scope_parameter" },
    result = word_result,
  },
  ---@async
  run = function(arguments, call)
    local caller = call.caller or require("operation.tools").caller_of(call.session)
    if call.session then
      call.session:prepare_files()
    end
    local result =
      require("base.job").run("memory.by_agent", "perform", call.project, caller, arguments)
    if result.news then
      require("session.person").tell(call.project, result.news, call.session)
      result.news = nil
    end
    return { data = result, failed = not SUCCESSES[result.outcome] }
  end,
}
