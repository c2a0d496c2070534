-- What an agent is told about the memory and the working context. The engine puts each text
-- between its heading and the document, and cuts it at 2,000 chars.

---@class BriefingFacts: Facts

---@class BriefingAnswer: Answer
---@field memory string follows `## Project Memory`
---@field context string follows `## Project Context`

return { facts = "BriefingFacts", answer = "BriefingAnswer", samples = { {} } }
