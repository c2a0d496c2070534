-- How a running session becomes private without a command: by the variable of its whole run, or by
-- coming from one that is. The mark is written on the loop, since it must be there before any
-- feature hears of the session.
local descent = require("place.descent")
local private = require("place.private")
local tables = require("base.tables")
local text = require("base.text")

local privacy = { VARIABLE = "WATCHKEEP_PRIVATE" }

-- Any other value counts as yes: a misspelling must not get a session stored.
local SAYS_NO = tables.set({ "", "0", "false", "no", "off" })

---@param value string? of the variable
---@return boolean
function privacy.is_asked_for(value)
  return not SAYS_NO[text.trim(value or ""):lower()]
end

---Call it before anything is stored of a subagent, a fork or a successor.
---@param parent string its id
---@param id string the child's
function privacy.note_child(parent, id)
  descent.note(id, parent) -- first, so that a command which marks the parent meanwhile finds it
  if private.is_private(parent) then
    private.mark(id, parent)
  end
end

---A host that shows old sessions opens them too. They become private only once they are worked in.
---@param session Session
---@param is_at_work boolean
function privacy.apply_run(session, is_at_work)
  local is_new = not (session.resume or session.running)
  if session.is_in_private_run and (is_new or is_at_work) then
    private.mark(session.id)
    session.is_in_private_run = nil
  end
end

---@param session Session
---@return boolean is_news it is private, and was not when this was last asked
function privacy.look_again(session)
  local was_private = session.was_private
  session.was_private = private.is_private(session.id)
  return session.was_private == true and not was_private
end

return privacy
