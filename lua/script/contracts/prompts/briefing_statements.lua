-- What an agent is told of the sentences that `statements` has picked, just before it is given them.

---@class BriefingStatementsWords: Answer
---@field heading string follows `## ` (1 to 60 chars)
---@field preface string follows the heading (1 to 1000 chars)

return { facts = "NoFacts", answer = "BriefingStatementsWords", tuning = true, samples = { {} } }
