-- The changes that an agent asks for with the project_memory tool. An agent can be misled, so what
-- reaches far, or undoes what a person did, waits for a person. It blocks.
local capacity = require("memory.capacity")
local document = require("memory.document")
local held = require("memory.held")
local ledger = require("memory.ledger")
local lookup = require("memory.lookup")
local own_changes = require("memory.own_changes")
local patch = require("memory.patch")
local private = require("place.private")
local redact = require("redact")
local scopes = require("memory.scopes")
local screening = require("memory.screening")
local stores = require("memory.stores")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class AgentRequest
---@field action? string
---@field text? string
---@field scope? string

---The facts of prompts/memory_tool.lua, before they are escaped and cut.
---@class AgentOutcome
---@field outcome string
---@field cause? string
---@field text? string
---@field redacted? boolean
---@field entries? { id: string, text: string }[]
---@field limit? integer
---@field news? string for the person

local by_agent = {}

local SCOPES = tables.set(stores.SCOPES)
local NEEDS_PERSON = tables.set({ "team", "personal" })
local REASONS = {
  scope = "an agent asks to change the %s memory",
  was_forgotten = "an agent asks to remember what was forgotten earlier",
  many_forgets = "an agent asks to forget more entries than a session may",
}

---@param project Project
---@param caller ToolCaller
---@param request { operations: Patch, scope: Scope? }
---@param cause string
---@param reason? string by default the cause's
---@return AgentOutcome
local function hold(project, caller, request, cause, reason)
  return ledger.update(project, function(book)
    if held.count(book, "tool") >= tuning.memory_tool(project).held_requests then
      return { outcome = "queue_full" }
    end
    local part = tables.merge(request, { by = "tool", session = caller.session })
    local waiting = held.add_part(book, part, reason or REASONS[cause]:format(request.scope))
    return { outcome = "held", cause = cause, news = waiting and held.news(waiting) }
  end)
end

---What the agent has itself just removed, it may correct or put back.
---@param project Project
---@param own table<string, string> the agent's last change to each entry, by id
---@param said string
---@return boolean
local function was_forgotten(project, own, said)
  for _, gone in ipairs(scopes.forgotten(project)) do
    local is_alike = lookup.likeness(gone, said) >= tuning.memory_tool(project).forgotten_likeness
    if is_alike and own[document.id_of(gone)] ~= "removed" then
      return true
    end
  end
  return false
end

---@param project Project
---@param caller ToolCaller
---@param said string redacted
---@param scope Scope?
---@return AgentOutcome
local function remember(project, caller, said, scope)
  local request = { operations = patch.of({ add = { { text = said } } }), scope = scope }
  local doubt = screening.objection(project, request.operations)
  if doubt then
    return hold(project, caller, request, "doubtful", doubt)
  elseif NEEDS_PERSON[scope] then
    return hold(project, caller, request, "scope")
  elseif not patch.apply(scopes.read(project).text, request.operations).done.add[1] then
    return { outcome = "known" }
  end
  local own = own_changes.read(project, caller.agent).last
  if was_forgotten(project, own, said) then
    return hold(project, caller, request, "was_forgotten")
  end
  local is_own = own[document.id_of(said)] == "removed"
  local author = { by = "tool", session = caller.session, undoes_own = is_own }
  local written = capacity.admit(project, author, request.operations, scope)
  local added = written.done.add[1]
  if written.refused[1] then
    return hold(project, caller, request, "was_forgotten")
  elseif not added then
    return { outcome = "known" }
  end
  own_changes.note(project, caller, added.text, "added")
  local left_out = written.gave_way[1] and written.gave_way or written.left_out
  return { outcome = "remembered", text = added.text, entries = left_out }
end

---@param project Project
---@param caller ToolCaller
---@param said string redacted
---@param scope Scope?
---@return AgentOutcome
local function forget(project, caller, said, scope)
  local found, limits = scopes.read(project), tuning.memory_tool(project)
  scopes.must_be_readable(found)
  local entries = lookup.as_shown(project, found)
  local matches = lookup.matching(entries, said)
  if matches[2] then
    return { outcome = "ambiguous", entries = matches }
  elseif not matches[1] then
    return { outcome = "not_found", entries = lookup.near(entries, said, limits.near_likeness) }
  end
  local entry = matches[1]
  local request = { operations = patch.of({ retire = { { id = entry.id } } }) }
  if entry.scope == "personal" or (scope == "team" and entry.scope == "team") then
    request.scope = entry.scope
    return hold(project, caller, request, "scope")
  elseif own_changes.read(project, caller.session).forgets >= limits.free_forgets then
    return hold(project, caller, request, "many_forgets")
  end
  local doubt = screening.objection(project, request.operations)
  if doubt then
    return hold(project, caller, request, "doubtful", doubt)
  end
  local written =
    scopes.apply(project, { by = "tool", session = caller.session }, request.operations)
  if not written.done.retire[1] then
    return { outcome = "not_found" }
  end
  own_changes.note(project, caller, entry.text, "removed")
  return { outcome = "forgotten", text = entry.text }
end

local ACTIONS = { remember = remember, forget = forget }

---@param project Project
---@param caller ToolCaller
---@param request AgentRequest
---@return AgentOutcome
function by_agent.perform(project, caller, request)
  local act = ACTIONS[text.trim(request.action or ""):lower()]
  local scope = text.trim(request.scope or ""):lower()
  local given = text.trim(text.clean(request.text or ""))
  local limit = tuning.memory_tool(project).entry_chars
  if private.is_private(caller.session) or private.is_private(caller.agent) then
    return { outcome = "private" }
  elseif not act then
    return { outcome = "bad_action" }
  elseif scope ~= "" and not SCOPES[scope] then
    return { outcome = "bad_scope" }
  elseif given == "" then
    return { outcome = "blank" }
  elseif text.length(given) > limit then
    return { outcome = "too_long", limit = limit }
  end
  local said, obstacle = redact.attempt(project, given)
  if obstacle then
    return { outcome = "blocked" }
  end
  local _ <close> = own_changes.lock(project)
  local result = act(project, caller, said, SCOPES[scope] and scope or nil)
  result.redacted = act == remember and said ~= given or nil
  return result
end

return by_agent
