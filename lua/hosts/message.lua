-- The conversation as every feature sees it, whichever host logged it: what people, the assistant
-- and tools said, without thinking, stream chunks or injected text.

---@class Message
---@field role "user"|"assistant"|"tool"|"handoff" "user" is always a person
---@field text string uncut and not redacted
---@field calls ToolCall[] the assistant's, or an inner one
---@field results? CallResult[] those that its record holds
---@field is_inner? boolean a call that a model's program made, with its result; the program's output may repeat it
---@field is_paired? boolean hosts/pairing.lua has seen it
---@field asked? Asked[] once paired, in the result of a tool that asks questions
---@field goal? Goal as it stands from here on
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
---@field folder? string where it asks for that to run
---@field id? string the calls in one program share it
---@field job? string the background command whose output it reads
---@field has_inner? boolean the host may also log what it did as inner calls
---@field todos? Todo[] the whole list, if it states that
---@field questions? ToolQuestion[]

---@alias CallOutcome "ok"|"failed"|"running"

---@class CallResult
---@field call_id? string
---@field output? string without the host's wrapping; by default the message's text
---@field outcome? CallOutcome none if the log does not tell
---@field exit_code? integer
---@field job? string the background command that it started, or that is still running
---@field is_printed? boolean a command's result as a program printed it
---@field replies? table<string, string[]> by question's id, if it reads as a person's answers
---@field call? ToolCall once paired, the one that it answers or whose job it reads, without arguments

---@class ToolQuestion
---@field id string
---@field text string
---@field options { label: string, description: string? }[]

---@class Asked
---@field question string
---@field answer string what the person chose and typed, word for word
---@field meanings string[] how the model had described the options that were chosen

---@class Goal
---@field objective string "" once it is cleared
---@field status string "active", "paused", "blocked", "complete", "cleared" or another of the host's
---@field reason? string why it is blocked, or counts as complete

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
