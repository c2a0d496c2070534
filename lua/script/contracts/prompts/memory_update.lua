-- The message that tells a working agent how the memory has changed. A revised entry is both
-- removed and added. The engine cuts the message at maxMemoryChars. For a hook it asks again with
-- fewer entries until the message fits.

---@class ChangedEntry
---@field section string the heading above it, or ""
---@field text string redacted and escaped as inside a JSON string, like `section`

---@class MemoryUpdateFacts: Facts
---@field added ChangedEntry[] entries that the agent has not been given
---@field removed ChangedEntry[] entries that it was given and that are gone

---@class MemoryUpdateAnswer: Answer
---@field text string the message

return {
  facts = "MemoryUpdateFacts",
  answer = "MemoryUpdateAnswer",
  samples = {
    {
      added = { { section = "Commands", text = "Run `make check` before a commit." } },
      removed = { { section = "Commands", text = "Run `make test` before a commit." } },
    },
  },
}
