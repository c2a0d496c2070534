-- The words of a new session's first message, and the head of HANDOFF.md. The id and the paths
-- come escaped as inside a JSON string.

---@class HandoffPromptFacts: Facts
---@field language string the conversation's, such as en or zh
---@field session string the id of the session that hands off
---@field cwd string its working folder
---@field root string the project's root
---@field log string its session.md, relative to the root
---@field index string INDEX.md, relative to the root
---@field archived boolean whether that log is up to date
---@field created string the time, in ISO form
---@field left_out integer how many of the user's messages did not fit
---@field wait_for ("question"|"permissions"|"plan"|"goal")[] why the new session must wait for the user; empty if it may go on

---@class HandoffPromptAnswer: Answer
---@field language string the language that these words are in; the summary is asked for in it too
---@field opening string the start of the message, with the paths of the log and the index
---@field before_summary string introduces the summary
---@field before_user_messages string introduces the user's own messages
---@field before_recent string introduces the newest messages
---@field question_heading string the heading line above a pending question
---@field other_headings string[] that heading in other languages; carried text may hold none of them
---@field ending string what the new session is to do
---@field document_head string what HANDOFF.md has above the summary

local tables = require("base.tables")

local sample = {
  language = "en",
  session = "session-1a2b3c4d",
  cwd = "/srv/garden",
  root = "/srv/garden",
  log = ".agents/memory/session-logs/session-1a2b3c4d/session.md",
  index = ".agents/memory/session-logs/INDEX.md",
  archived = true,
  created = "2026-03-02T09:15:00.000Z",
  left_out = 0,
  wait_for = {},
}

return {
  facts = "HandoffPromptFacts",
  answer = "HandoffPromptAnswer",
  samples = {
    sample,
    tables.merge(sample, { language = "zh", left_out = 3, wait_for = { "question" } }),
    tables.merge(sample, { archived = false, wait_for = { "permissions", "plan" } }),
  },
}
