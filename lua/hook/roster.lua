-- The sessions that hooks have told of. No connection outlasts a hook, so each is opened by its
-- first call to this engine, and stays open until it ends or has long been silent.
local Client = require("session.client")
local checkout = require("place.checkout")
local clock = require("base.clock")
local events = require("session.events")
local following = require("hosts.transcript.following")
local fs = require("base.fs")
local git_variables = require("place.repository.variables")
local job = require("base.job")
local own_files = require("workspace.own_files")
local sessions = require("session")
local settings = require("settings")
local switch = require("place.switch")
local tables = require("base.tables")
local whereabouts = require("session.whereabouts")
local work = require("hook.work")

local roster = {}

local BEGINS_AFRESH = tables.set({ "startup", "clear" })
local TELLS_OF_STEP = tables.set({ "after_tools", "before_request" })
-- At other moments a hook may name the folder of one command.
local NAMES_OWN_FOLDER = tables.set({ "prompt", "after_tools", "subagent_began" })
local NO_SETTINGS = {}
local CRAWL_SHARE = 1 / 3 -- of a first hook's time; the memory and the guard need no watcher

---Nothing is stored there, and only files that the session has read are checked: to crawl a home
---folder takes long, and makes macOS ask for leave to read each private folder.
local AT_HOME = {
  features = tables.set({ "workspace" }),
  settings = { { name = "a session in the home folder", values = { maxWatchedFiles = 1 } } },
}

---@type table<string, Client> by host
local clients = {}

---Each call makes a new table, by which `finish` sees that one has come meanwhile.
---@type table<Session, { at: number }>
local last_heard = {}

---@param host Host
---@return Client
local function client_of(host)
  if not clients[host.name] then
    local live = following(host, function(id)
      local session = clients[host.name].sessions[id]
      return session and session.transcript
    end)
    clients[host.name] = Client.of_hooks(host.name, live)
  end
  return clients[host.name]
end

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
  local client = client_of(host)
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
  local session = client_of(host).sessions[id]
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

---A host that is killed does not say so, and each open session keeps a watcher.
---@async
local function put_away_silent()
  local longest_silence = settings.of(nil, NO_SETTINGS).values.backgroundIdleMs
  for _, session in ipairs(roster.all()) do
    local heard = last_heard[session]
    if heard and clock.monotonic() - heard.at > longest_silence then
      roster.finish(session, "leaving")
    end
  end
  job.run("session.whereabouts", "prune")
end

---@async
---@param host Host
---@param call HookCall
---@param environment table<string, string> the hook's
---@param deadline number likewise
---@return Session? session whose call it is; nil where Watchkeep is switched off
function roster.session_of(host, call, environment, deadline)
  local ready_by = clock.monotonic() + (deadline - clock.monotonic()) * CRAWL_SHARE
  ---@async
  local function hear(id, transcript, parent)
    local details = { parent = parent, environment = environment, ready_by = ready_by }
    local session = find_or_open(host, call, id, details)
    if session then
      session.transcript, session.environment = transcript or session.transcript, environment
      last_heard[session] = { at = clock.monotonic() }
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
    work.start(put_away_silent)
  end
  return session
end

---@param session Session
---@return Session[] family it and its open subagents
function roster.family(session)
  return tables.filter(roster.all(), function(other)
    return other == session or other.parent == session
  end)
end

---@return Session[] in no order
function roster.all()
  local all = {}
  for session in pairs(last_heard) do
    table.insert(all, session)
  end
  return all
end

---A pass can take minutes, and a session that is resumed meanwhile stays open.
---@async
---@param session Session
---@param event "ending"|"leaving"
function roster.finish(session, event)
  local heard = last_heard[session]
  events.raise(session, event, {})
  if last_heard[session] == heard then
    last_heard[session] = nil
    sessions.close(session)
  end
end

return roster
