-- What a model is told of the project_search tool: its description, and its results.

---@class SearchHitFacts
---@field kind "memory"|"skill"|"session" where it was found
---@field snippet string escaped as inside a JSON string, like the other texts here
---@field path string relative to the project's root
---@field line? integer in that file
---@field session? string the session's safe id
---@field title? string the session's title
---@field date? string YYYY-MM-DD
---@field role? "user"|"assistant"|"call"|"tool" who said it
---@field abandoned? boolean a rewind has taken it back
---@field skill? string the skill's name

---@class SearchPromptFacts: Facts
---@field hits? SearchHitFacts[] best first; absent when the tool is to be described
---@field behind? integer files that the index has yet to catch up with
---@field unreadable? integer logs that could not be read to their end

---@class SearchPromptAnswer: Answer
---@field text string the results, or the tool's description
---@field parameter? string with the description: that of its `query` parameter
---@field instructions? string with the description: when to use the tool, which an MCP client shows before any description

return {
  facts = "SearchPromptFacts",
  answer = "SearchPromptAnswer",
  samples = {
    {
      hits = {
        {
          kind = "session",
          session = "session-1",
          date = "2026-03-02",
          role = "user",
          path = ".agents/memory/session-logs/session-1/session.jsonl",
          line = 7,
          snippet = "Run the migration before you deploy.",
        },
      },
    },
    { hits = {}, behind = 3 },
    {},
  },
}
