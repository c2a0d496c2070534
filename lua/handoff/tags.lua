-- The tags around carried text, in the summary's prompt and in the first message.
local framing = require("model.framing")
local tables = require("base.tables")

local tags = {}

local NAMES = tables.set({
  "project-memory",
  "project-context",
  "conversation",
  "read-files",
  "modified-files",
  "handoff",
  "user-message",
  "recent-conversation",
  "pending-question",
  "open-todos",
  "session-handoff",
})

---@param carried string
---@return string
function tags.escape(carried)
  return framing.escape_tags(carried, NAMES)
end

---@param name string
---@param carried string
---@return string
function tags.wrap(name, carried)
  return framing.enclose(name, carried, NAMES)
end

return tags
