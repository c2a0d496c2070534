-- The sessions that clients have opened. Features keep their own state, keyed by session.
local async = require("base.async")
local checkout = require("place.checkout")
local events = require("session.events")
local filepath = require("base.filepath")
local privacy = require("session.privacy")
local projects = require("project")
local settings = require("settings")
local switch = require("place.switch")

---@class Session
---@field id string unique only among its client's
---@field cwd string where it works now, as the host gave it
---@field root string that of the project in which it began
---@field resume boolean it has a past, in another process or an earlier engine
---@field forked? boolean it began with another session's conversation; only hooks tell
---@field running boolean it was under way before Watchkeep was loaded
---@field is_taken_over? boolean it is resumed only in Watchkeep: its host never closed it
---@field ready_by? number monotonic: its opening waits no longer for a crawl
---@field hears_steps? boolean a hook has told of one of its steps; an older host has no such hook
---@field subagent boolean
---@field parent? Session a subagent's, if its host has named it
---@field parent_id? string a subagent's, if `session/open` has named it
---@field transcript? string the path of its host's log, if it is followed there
---@field environment? table<string, string> its latest hook's; never stored
---@field features? table<string, true> the only ones that may serve it
---@field settings? SettingsSource[] in place of its client's
---@field watch boolean false if the host wants no notices for it
---@field client Client the connection that opened it
---@field host LiveHost that client's
---@field has_run? boolean its host has told of a turn; one that was only opened has not
---@field is_idle? boolean its host has said that it rests, and no turn has begun since
---@field is_in_private_run? boolean and not yet marked as private
---@field was_private? boolean when a turn last began or ended
---@field has_moved? boolean its working folder has changed since it was opened
---@field closed boolean
---@field package opened? Future
local Session = {}
Session.__index = Session

---The project, with the settings as they are now.
---@return Project
function Session:project()
  local project = projects.open(self.root, self.settings or self.client.settings)
  project.opened_for = self.id
  return project
end

---A transcript may hold a turn that an earlier engine did not live to store.
---@return boolean
function Session:may_have_run()
  return self.has_run == true or (self.resume and self.host.logs_late == true)
end

---Waits until what earlier tools left in the project has been moved in.
---@async
function Session:prepare_files()
  events.announce("files_needed", self)
end

---Waits until the features are ready for it.
---@async
function Session:await_opening()
  self.opened:wait()
end

local sessions = {}

---@type table<Session, true> of every client
local open = {}

---@param root string a project's
---@return Session[] open there, of every client and in no order
function sessions.list(root)
  local found = {}
  for session in pairs(open) do
    if session.root == root then
      table.insert(found, session)
    end
  end
  return found
end

---@param session Session one that has just opened or closed
local function publish_count(session)
  local client, root = session.client, session.root
  client.presence:set_sessions(root, client:sessions_by_root()[root] or 0)
end

---Only the client on standard input has started this engine, and so given it its variables.
---@param client Client
---@return boolean
local function is_private_run(client)
  return client.connection == 0 and privacy.is_asked_for(os.getenv(privacy.VARIABLE))
end

---The session can be used at once, while the features are still getting ready.
---Opening it again changes nothing.
---@async
---@param client Client
---@param params table as for `session/open`
---@param extras? table further fields of the session
function sessions.open(client, params, extras)
  local session = client.sessions[params.session]
  if not session then
    local root = checkout.root_of(filepath.native(params.cwd))
    session = setmetatable({
      id = params.session,
      cwd = params.directory or params.cwd,
      root = root,
      resume = params.resume == true,
      running = params.running == true,
      subagent = params.subagent == true,
      parent_id = params.subagent and params.parent or nil,
      watch = params.watch ~= false and not switch.is_off(root),
      is_in_private_run = params.private == true or is_private_run(client),
      client = client,
      host = client.host,
      closed = false,
    }, Session)
    for name, value in pairs(extras or {}) do
      session[name] = value
    end
    if params.parent then
      privacy.note_child(params.parent, session.id)
    end
    privacy.apply_run(session, false)
    open[session], client.sessions[session.id] = true, session
    if not client.uses_hooks then -- which have none, and would wipe out another host's
      settings.record_host_sources(session.root, client.settings)
    end
    publish_count(session)
    session.opened = async.start(events.announce, "opened", session)
  end
  session:await_opening()
end

---Its memory and archive stay with its project.
---@async
---@param session Session
---@param directory string
function sessions.move(session, directory)
  if session.cwd ~= directory then
    session.cwd, session.has_moved = directory, true
    events.announce("moved", session)
  end
end

---@async
---@param session Session
function sessions.close(session)
  if not session.closed then
    session.closed = true
    open[session], session.client.sessions[session.id] = nil, nil
    if session.host.forget then
      session.host.forget(session.id)
    end
    events.announce("closed", session)
    publish_count(session)
  end
end

return sessions
