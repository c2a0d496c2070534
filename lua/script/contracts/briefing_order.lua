-- Which entries of the memory an agent gets first through hooks, each of which carries only so much.
-- The same order decides which are within `maxMemoryChars`.

---@class OrderedEntry
---@field section string the heading above it, or ""
---@field text string redacted

---@class BriefingOrderFacts: Facts
---@field entries OrderedEntry[] those that the agent has not had, in the memory's order

---@class BriefingOrderAnswer: Answer
---@field order integer[] positions in `entries`, most wanted first; those left out follow in the memory's order

return {
  facts = "BriefingOrderFacts",
  answer = "BriefingOrderAnswer",
  samples = {
    {
      entries = {
        { section = "Commands", text = "`make check` runs the tests." },
        { section = "Rules", text = "Prices are whole cents." },
      },
    },
  },
}
