-- What hooks add to a briefing, which they give in parts, and their words about skills.

---@class BriefingPartWords: Answer
---@field continued string follows the heading of each later part of the memory or the context (1 to 500 chars)
---@field rest string ends a part that leaves entries out; `{count}` is how many, and `{path}` the file that has them (1 to 500 chars)
---@field skills string introduces the skills that the host does not describe by itself (1 to 500 chars)
---@field skills_gone string says that some of those have gone; `{names}` lists them (1 to 500 chars)

return { facts = "NoFacts", answer = "BriefingPartWords", tuning = true, samples = { {} } }
