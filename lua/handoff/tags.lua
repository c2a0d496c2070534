-- The tags around carried text, in the summary's prompt and in the first message.
local tables = require("base.tables")

local tags = {}

local NAMES = tables.set({
  "project-memory",
  "conversation",
  "read-files",
  "modified-files",
  "handoff",
  "user-message",
  "recent-conversation",
  "pending-question",
})

---Disarms whatever could open or close one of our tags. Other markup stays as it is.
---@param carried string
---@return string
function tags.escape(carried)
  return (
    carried:gsub("<([%s/]*)([%w_-]*)", function(lead, name)
      return NAMES[name:lower()] and "&lt;" .. lead .. name or nil
    end)
  )
end

---@param name string
---@param carried string
---@return string
function tags.wrap(name, carried)
  assert(NAMES[name], name)
  return ("<%s>\n%s\n</%s>"):format(name, tags.escape(carried), name)
end

return tags
