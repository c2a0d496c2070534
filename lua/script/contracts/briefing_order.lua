-- Which entries of the memory an agent gets first through hooks, each of which carries only so much.
-- The same order decides which are within `maxMemoryChars`, in every host.

---@class OrderedEntry
---@field section string the heading above it, or ""
---@field text string redacted
---@field recency? integer 1 for the one stored last; absent for one that came through git or an editor

---@class BriefingOrderFacts: Facts
---@field entries OrderedEntry[] of all scopes, in the memory's order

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
        { section = "", text = "Install with pnpm.", recency = 1 },
      },
    },
  },
}
