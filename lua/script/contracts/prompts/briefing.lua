-- What an agent is told about the memory and the working context. The engine puts each text
-- between its heading and the document, and cuts it at 2,000 chars.

---@class BriefingFacts: Facts
---@field updates? integer messages about changes to the memory that the session has had. Put the number in `memory`: a host does not send the same text twice, and would leave those messages standing
---@field has_tool? boolean the agent can change the memory with `project_memory`

---@class BriefingAnswer: Answer
---@field memory string follows the memory's heading
---@field context string follows the working context's heading

return {
  facts = "BriefingFacts",
  answer = "BriefingAnswer",
  samples = { {}, { updates = 2, has_tool = true } },
}
