-- The user's own model, for sessions whose host lends none. Its key, proxy and PATH come from the
-- session's environment, never from the engine's.
local Link = require("model.own.link")
local choice = require("model.own.choice")
local command = require("model.own.command")
local job = require("base.job")
local json = require("base.json")
local state = require("place.state")
local tuning = require("policy.tuning")

local own = {}

local UNSET = "no model is set for hosts that lend none"

---@param project Project
---@return string
local function note_path(project)
  return project.state_dir .. "/own-model.json"
end

---@param project Project
---@param chosen ModelChoice
---@param environment Environment
---@return string? problem what that environment lacks
function own.lack_in(project, chosen, environment)
  if chosen.command then
    return select(2, command.find(project, chosen, environment))
  end
  return select(2, Link.key_in(chosen, environment))
end

---Leaves a note of what it found, since a terminal cannot see a session's environment.
---@param project Project
---@param environment Environment a session's
---@return ModelChoice? chosen if that session can call it
---@return string? reason why not
function own.available(project, environment)
  local chosen, problem = choice.read(project)
  local lack = chosen and own.lack_in(project, chosen, environment)
  state.note(note_path(project), { choice = json.encode(chosen or false), lack = lack })
  if chosen and not lack then
    return chosen
  end
  return nil, lack or problem or UNSET
end

---@param project Project
---@param chosen ModelChoice?
---@return { lack: string? }? found nil if no session has looked since that was chosen
function own.last_found(project, chosen)
  local note = state.read(note_path(project))
  return note and note.choice == json.encode(chosen or false) and note or nil
end

---@async
---@param project Project
---@param chosen ModelChoice
---@param environment Environment
---@param request ModelRequest
---@return ModelReply
function own.complete(project, chosen, environment, request)
  if chosen.command then
    return command.complete(project, chosen, environment, request)
  end
  -- A project has one memory pass and one skills pass at a time.
  local limits = tuning.endpoint(project)
  return job.run_apart("model.own.endpoint", "complete", chosen, environment, request, limits)
end

return own
