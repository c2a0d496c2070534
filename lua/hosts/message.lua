-- The conversation as every feature sees it, whichever host logged it: what people, the assistant
-- and tools said, without thinking, stream chunks or injected text.

---@class Message
---@field role "user"|"assistant"|"tool"|"handoff" "user" is always a person
---@field text string uncut and not redacted
---@field calls ToolCall[] the assistant's
---@field answers? string[] what a person typed, in the result of a tool that asks questions
---@field seq? integer its record's place in the log
---@field time? number epoch milliseconds
---@field is_inherited? boolean a fork was seeded with it
---@field lineage? table what the log kept of a handoff's facts
---@field language? string a handoff's, if its wording shows it

---@alias ToolKind "read"|"write"|"shell"|"todo"|"question"|"other"

---@class ToolCall
---@field name string as the host calls the tool
---@field kind ToolKind
---@field arguments table as the model gave them
---@field paths string[] the files that a read or a write names
---@field command? string a shell call's

local message = {}

---A log is input like any other, so nothing about its shape is taken on trust.
---@param value any
---@return table
function message.table_or_empty(value)
  return type(value) == "table" and value or {}
end

---@param value any
---@return string?
function message.string_or_nil(value)
  return type(value) == "string" and value or nil
end

return message
