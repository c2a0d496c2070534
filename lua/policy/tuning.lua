-- The decisions that take no facts: limits and short wording. Each is asked once for a snapshot of
-- the project, so a loop may look one up freely and sees one value throughout. None is logged.
local policy = require("policy")

---@param name string
---@return fun(project: Project): table
local function asked_once(name)
  local answers = setmetatable({}, { __mode = "k" })
  return function(project)
    answers[project] = answers[project] or policy.preview(project, name, {})
    return answers[project]
  end
end

local tuning = {
  archive = asked_once("limits/archive"), ---@type fun(project: Project): ArchiveLimits
  context = asked_once("limits/context"), ---@type fun(project: Project): ContextLimits
  conversation = asked_once("limits/conversation"), ---@type fun(project: Project): ConversationLimits
  copies = asked_once("limits/copies"), ---@type fun(project: Project): CopyLimits
  endpoint = asked_once("limits/endpoint"), ---@type fun(project: Project): EndpointLimits
  handoff = asked_once("limits/handoff"), ---@type fun(project: Project): HandoffLimits
  memory = asked_once("limits/memory"), ---@type fun(project: Project): MemoryLimits
  memory_tool = asked_once("limits/memory_tool"), ---@type fun(project: Project): MemoryToolLimits
  notice = asked_once("limits/notice"), ---@type fun(project: Project): NoticeLimits
  search = asked_once("limits/search"), ---@type fun(project: Project): SearchLimits
  skills = asked_once("limits/skills"), ---@type fun(project: Project): LearningLimits
  window = asked_once("limits/window"), ---@type fun(project: Project): WindowLimits
  briefing_part = asked_once("prompts/briefing_part"), ---@type fun(project: Project): BriefingPartWords
  briefing_statements = asked_once("prompts/briefing_statements"), ---@type fun(project: Project): BriefingStatementsWords
  labels = asked_once("prompts/labels"), ---@type fun(project: Project): Labels
  marks = asked_once("prompts/marks"), ---@type fun(project: Project): Marks
  search_refusals = asked_once("prompts/search_refusals"), ---@type fun(project: Project): SearchRefusals
}

---@param wording string with places such as `{name}`
---@param values table<string, string|integer>
---@return string
function tuning.fill(wording, values)
  return (wording:gsub("{(%l+)}", values))
end

return tuning
