-- Where each session of a host with hooks works. A later hook may name another folder, and Codex
-- tells an MCP server no folder at all, so this is kept in the state folder for any process to find.
local filepath = require("base.filepath")
local state = require("place.state")
local user = require("place.user")

---@class Whereabouts
---@field began string the folder in which it began, which decides its project
---@field directory string where it works now
---@field hears_steps? boolean as its Session has it

---@class ToolCaller
---@field session string its id, or for a subagent its parent's
---@field agent string its own

local whereabouts = {}

local KEPT_SESSIONS = 1000
local KEPT_CALLS = 100

---@return string
local function folder()
  return user.state_dir() .. "/sessions"
end

---@param host string
---@param id string
---@return string
local function path_of(host, id)
  return state.keyed_path(folder(), host .. " " .. id, 32)
end

---@param host string its name
---@param id string the session's
---@return Whereabouts?
function whereabouts.find(host, id)
  local found = state.read(path_of(host, id)) or {}
  return type(found.began) == "string" and type(found.directory) == "string" and found or nil
end

---@param host string
---@param id string
---@param place Whereabouts
function whereabouts.note(host, id, place)
  state.note(path_of(host, id), place)
end

---@param host string
---@param call string
---@return string
local function call_path(host, call)
  return state.keyed_path(user.state_dir() .. "/tool-calls", host .. " " .. call, 32)
end

---For a host that tells its MCP server only the id of a call, and its hooks whose call that is.
---@param host string
---@param call string
---@param caller ToolCaller
function whereabouts.note_caller(host, call, caller)
  state.note(call_path(host, call), caller)
  state.prune(filepath.parent(call_path(host, call)), KEPT_CALLS)
end

---@param host string
---@param call string
---@return ToolCaller?
function whereabouts.caller_of(host, call)
  local found = state.read(call_path(host, call)) or {}
  return type(found.session) == "string" and type(found.agent) == "string" and found or nil
end

---Blocks.
function whereabouts.prune()
  state.prune(folder(), KEPT_SESSIONS)
end

return whereabouts
