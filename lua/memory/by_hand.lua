-- The changes that a person makes to the memory with a command.
local capacity = require("memory.capacity")
local document = require("memory.document")
local failure = require("base.failure")
local history = require("memory.history")
local memory = require("memory")
local patch = require("memory.patch")
local redact = require("redact")
local text = require("base.text")
local writer = require("memory.writer")

local by_hand = {}

---@param project Project
---@param session string?
---@param typed string
---@param section string?
---@return Admitted
---@return string? id of the entry, if it is new
---@return boolean redacted
function by_hand.add(project, session, typed, section)
  local given = text.trim(text.clean(typed))
  if given == "" then
    failure.usage("give the text to remember")
  end
  local entry =
    { text = redact.text(project, given), section = (redact.text(project, section or "")) }
  local written =
    capacity.admit(project, { by = "add", session = session }, patch.of({ add = { entry } }))
  local id = written.changed and document.id_of(written.done.add[1].text) or nil
  return written, id, entry.text ~= given
end

---@param project Project
---@param session string?
---@param typed string an entry's id
---@return Written
---@return Entry
function by_hand.forget(project, session, typed)
  local id, found = typed:lower(), memory.read(project)
  memory.must_be_readable(found)
  local entry = document.by_id(document.entries(found.text))[id]
  local author = { by = "forget", session = session }
  local written = entry and writer.apply(project, author, patch.of({ retire = { { id = id } } }))
  if not (written and written.changed) then
    local problem = "No entry has the id %s; `watchkeep memory` and /memory show list the ids."
    failure.raise(problem, text.quote(typed))
  end
  return written, entry
end

---@param project Project
---@param session string?
---@param number integer of a change
---@return Written
function by_hand.restore(project, session, number)
  local missing = ("No change has the number %d; the log shows those that are kept."):format(number)
  local earlier = failure.check(history.text_after(history.read(project), number), missing)
  return writer.replace(project, { by = "restore", session = session }, earlier)
end

return by_hand
