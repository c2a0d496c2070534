-- Which session a hook call is from, and where it works. No connection outlasts a hook, so a session
-- is opened by its first call to this engine.
local checkout = require("place.checkout")
local clock = require("base.clock")
local fs = require("base.fs")
local git_variables = require("place.repository.variables")
local own_files = require("workspace.own_files")
local roster = require("hook.roster")
local sessions = require("session")
local switch = require("place.switch")
local tables = require("base.tables")
local whereabouts = require("session.whereabouts")
local work = require("hook.work")

local caller = {}

local BEGINS_AFRESH = tables.set({ "startup", "clear" })
local TELLS_OF_STEP = tables.set({ "after_tools", "before_request" })
-- At other moments a hook may name the folder of one command.
local NAMES_OWN_FOLDER = tables.set({ "prompt", "after_tools", "subagent_began" })
local CRAWL_SHARE = 1 / 3 -- of a first hook's time; the memory and the guard need no watcher

---Nothing is stored there, and only files that the session has read are checked: to crawl a home
---folder takes long, and makes macOS ask for leave to read each private folder.
local AT_HOME = {
  features = tables.set({ "workspace" }),
  settings = { { name = "a session in the home folder", values = { maxWatchedFiles = 1 } } },
}

---@param call HookCall
---@return boolean
local function is_start(call)
  return call.moment == "session_began" and call.source ~= "compact"
end

---@param host Host
---@param session Session
local function note_whereabouts(host, session)
  local place = { began = session.root, directory = session.cwd, hears_steps = session.hears_steps }
  whereabouts.note(host.name, session.id, place)
end

---A tool's hook names the folder of that command, so only a start says where a session belongs.
---@param call HookCall
---@param known Whereabouts?
---@param parent Session?
---@return Whereabouts
local function locate(call, known, parent)
  if known and not is_start(call) and fs.kind(known.directory) == "directory" then
    return known
  elseif parent then
    return { began = parent.root, directory = parent.cwd, hears_steps = parent.hears_steps }
  end
  return { began = call.cwd, directory = call.cwd, hears_steps = known and known.hears_steps }
end

---@param call HookCall the first of a session's to this engine
---@param is_known boolean an earlier one has heard of the session
---@param parent Session?
---@return { resume: boolean?, running: boolean?, is_taken_over: boolean? }
local function past_of(call, is_known, parent)
  if call.source and is_start(call) then
    return { resume = not BEGINS_AFRESH[call.source] }
  elseif is_known then
    return { resume = true, is_taken_over = not is_start(call) }
  end
  local transcript = (parent and call.subagent or call).transcript
  local is_start_missed = not is_start(call) and call.moment ~= "subagent_began"
  local was_unwatched = is_start_missed and transcript ~= nil and fs.kind(transcript) ~= nil
  return { resume = was_unwatched, running = was_unwatched }
end

---@async
---@param host Host
---@param id string
---@param place Whereabouts
---@param details table fields of the session
---@return Session?
local function open(host, id, place, details)
  local root = checkout.root_of(place.began)
  if switch.is_off(root) or fs.kind(root) ~= "directory" then
    return nil
  end
  whereabouts.note(host.name, id, place)
  git_variables.adopt(root, details.environment)
  own_files.note_homes(details.environment)
  local client = roster.client_of(host)
  sessions.open(
    client,
    {
      session = id,
      cwd = place.began,
      directory = place.directory,
      subagent = details.parent ~= nil,
    },
    tables.merge(
      checkout.is_home(root) and AT_HOME or {},
      details,
      { hears_steps = place.hears_steps }
    )
  )
  return client.sessions[id]
end

---@async
---@param host Host
---@param call HookCall
---@param id string
---@param details { parent: Session?, environment: table<string, string>, ready_by: number }
---@return Session?
local function find_or_open(host, call, id, details)
  local session = roster.client_of(host).sessions[id]
  if session then
    session:await_opening()
    local is_elsewhere = is_start(call) and checkout.root_of(call.cwd) ~= session.root
    if not (is_elsewhere or switch.is_off(session.root)) then
      return session
    end
    roster.finish(session, "leaving")
  end
  local known, parent = whereabouts.find(host.name, id), details.parent
  local past = past_of(call, known ~= nil, parent)
  return open(host, id, locate(call, known, parent), tables.merge(details, past))
end

---A `cd` moves nothing, but an agent that enters another worktree works there from then on.
---@async
---@param host Host
---@param session Session
---@param cwd string
local function follow_to_worktree(host, session, cwd)
  if cwd == session.cwd then
    return
  end
  local from, to = checkout.root_of(session.cwd), checkout.root_of(cwd)
  if from ~= to and checkout.main_of(to) == checkout.main_of(session.root) then
    sessions.move(session, to)
    note_whereabouts(host, session)
  end
end

---@async
---@param host Host
---@param call HookCall
---@param environment table<string, string> the hook's
---@param deadline number likewise
---@return Session? session whose call it is; nil where Watchkeep is switched off
function caller.session_of(host, call, environment, deadline)
  local ready_by = clock.monotonic() + (deadline - clock.monotonic()) * CRAWL_SHARE
  ---@async
  local function hear(id, transcript, parent)
    local details = { parent = parent, environment = environment, ready_by = ready_by }
    local session = find_or_open(host, call, id, details)
    if session then
      session.transcript, session.environment = transcript or session.transcript, environment
      roster.note_call(session)
    end
    return session
  end
  local session = hear(call.session, call.transcript)
  if session and call.subagent then
    session = hear(call.subagent.id, call.subagent.transcript, session)
  end
  if session and TELLS_OF_STEP[call.moment] and not session.hears_steps then
    session.hears_steps = true
    note_whereabouts(host, session)
  end
  if session and NAMES_OWN_FOLDER[call.moment] then
    follow_to_worktree(host, session, call.cwd)
  end
  if is_start(call) then
    work.start(roster.put_away_silent)
  end
  return session
end

return caller
