-- What a model is told of the project_memory tool: its description, and its results.

---@class ListedEntry
---@field id string which `forget` takes in place of the text
---@field text string redacted, and escaped as inside a JSON string

---@class MemoryToolFacts: Facts
---@field outcome? "remembered"|"known"|"forgotten"|"held"|"ambiguous"|"not_found"|"bad_action"|"bad_scope"|"blank"|"too_long"|"private"|"blocked"|"queue_full" absent when the tool is to be described
---@field cause? "doubtful"|"scope"|"was_forgotten"|"many_forgets" why it is held
---@field text? string the entry, like a listed one's
---@field redacted? boolean what looked like a secret was taken out of it
---@field entries? ListedEntry[] those that a forget might mean, or that gave way to a new entry
---@field unlisted? integer how many more there are
---@field limit? integer chars, for `too_long`

---@class MemoryToolAnswer: Answer
---@field text string the result, or the tool's description
---@field action_parameter? string with the description: that of `action`
---@field text_parameter? string likewise, of `text`
---@field scope_parameter? string likewise, of `scope`
---@field instructions? string with the description: when to use the tool, which an MCP client shows before any description

return {
  facts = "MemoryToolFacts",
  answer = "MemoryToolAnswer",
  samples = {
    {
      outcome = "remembered",
      text = "Install with pnpm.",
      entries = { { id = "b27d4e10", text = "The shed key is blue." } },
      unlisted = 0,
    },
    { outcome = "held", cause = "scope", text = "Answer in French." },
    {},
  },
}
