-- The changes that a person makes to the memory with a command.
local capacity = require("memory.capacity")
local document = require("memory.document")
local failure = require("base.failure")
local patch = require("memory.patch")
local redact = require("redact")
local scopes = require("memory.scopes")
local text = require("base.text")

local by_hand = {}

---@param project Project
---@param session string?
---@param typed string
---@param section string?
---@param scope Scope?
---@return Admitted
---@return string? id of the entry, if it is new
---@return boolean redacted
function by_hand.add(project, session, typed, section, scope)
  local given = text.trim(text.clean(typed))
  if given == "" then
    failure.usage("give the text to remember")
  end
  local entry =
    { text = redact.text(project, given), section = (redact.text(project, section or "")) }
  local written =
    capacity.admit(project, { by = "add", session = session }, patch.of({ add = { entry } }), scope)
  local id = written.changed and document.id_of(written.done.add[1].text) or nil
  return written, id, entry.text ~= given
end

---@param project Project
---@param session string?
---@param typed string an entry's id
---@return Written
---@return ScopedEntry
function by_hand.forget(project, session, typed)
  local entry = scopes.entry_named(scopes.read(project), typed)
  local author = { by = "forget", session = session }
  local written = scopes.apply(project, author, patch.of({ retire = { { id = entry.id } } }))
  failure.check(written.changed, "That entry was changed meanwhile; look at the memory again.")
  return written, entry
end

return by_hand
