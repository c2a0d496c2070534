-- The prompt of a memory pass. Every text is redacted, and cannot open or close the tags
-- <instruction-file>, <memory>, <working-context>, <task>, <conversation>, <said-later> and <forgotten>.

---@class PromptEntry
---@field id string what a reply names it by
---@field section string the heading above it, or ""
---@field text string further lines are indented
---@field missing? string[] paths that it cites and that are gone, escaped as inside a JSON string
---@field is_newer? boolean it is from after the conversation, so operations on it are skipped

---@class EarlierTask
---@field requests string[] the person's messages, oldest first
---@field goal? { objective: string, status: string }
---@field todos string[] the open ones

---@class MemoryPromptFacts: Facts
---@field entries PromptEntry[] the memory, in order; in a small window, the entries nearest to the conversation
---@field unshown? integer entries left out because the memory is too long to show
---@field memory_chars? integer the length of the whole memory
---@field context string CONTEXT.md, or ""
---@field instructions? { path: string, text: string }[] AGENTS.md, CLAUDE.md and what they import, perhaps cut
---@field conversation string of one session; "" if the pass is only to tidy the memory
---@field date? string of the conversation, YYYY-MM-DD
---@field wants_context? boolean it ends with the newest message, so the reply's context is stored
---@field rejected? string why an earlier reply to it was held, if a person then rejected that
---@field context_kept? boolean it ends with the newest message, but `context` is cut, so the reply's is not stored
---@field no_context? boolean it ends with the newest message of a worktree that has been removed, so there is no context
---@field task? EarlierTask what the session was set to do before `conversation` begins; only with `wants_context`
---@field forgotten? string[] entries that were forgotten or revoked, and that this conversation might bring back
---@field later? string[] the person's rule-like sentences from later talk that has been read already, oldest first
---@field room? integer the tokens that `system` and `prompt` may take together, if the model's window is known. The engine asks with less material until they fit

---@class MemoryPromptAnswer: Answer
---@field system string the system message
---@field prompt string the user message

return {
  facts = "MemoryPromptFacts",
  answer = "MemoryPromptAnswer",
  samples = {
    {
      entries = {
        { id = "3fa1c09e", section = "Commands", text = "Run `make check` before a commit." },
        { id = "b27d4e10", section = "Layout", text = "See `old.md`.", missing = { "old.md" } },
      },
      memory_chars = 120,
      context = "",
      conversation = "## user\nAlways water in the morning.\n\n## assistant\nUnderstood.",
      date = "2026-03-02",
      wants_context = true,
    },
    { entries = {}, context = "", conversation = "## user\nHello." },
  },
}
