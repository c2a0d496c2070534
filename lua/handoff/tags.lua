-- The tags around carried text, in the summary's prompt and in the first message.
local framing = require("model.framing")
local render = require("session.render")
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
  "session-goal",
  "worked-commands",
  "session-handoff",
})

---@param carried string
---@param reserved? string[] headings that it must not hold either
---@return string
function tags.inert(carried, reserved)
  return framing.escape_tags(render.escape_headings(carried, reserved or {}), NAMES)
end

---@param name string
---@param carried string
---@return string
function tags.wrap(name, carried)
  return framing.enclose(name, carried, NAMES)
end

return tags
