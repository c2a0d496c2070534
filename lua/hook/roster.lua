-- The sessions of hooks that are open. Each stays until it ends or has long been silent.
local Client = require("session.client")
local clock = require("base.clock")
local events = require("session.events")
local following = require("hosts.transcript.following")
local job = require("base.job")
local sessions = require("session")
local settings = require("settings")
local tables = require("base.tables")

local roster = {}

local NO_SETTINGS = {}

---@type table<string, Client> by host
local clients = {}

---Each call makes a new table, by which `finish` sees that one has come meanwhile.
---@type table<Session, { at: number }>
local last_heard = {}

---@param host Host
---@return Client
function roster.client_of(host)
  if not clients[host.name] then
    local live = following(host, function(id)
      local session = clients[host.name].sessions[id]
      return session and session.transcript
    end)
    clients[host.name] = Client.of_hooks(host.name, live)
  end
  return clients[host.name]
end

---@param session Session
function roster.note_call(session)
  last_heard[session] = { at = clock.monotonic() }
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

---A host that is killed does not say so, and each open session keeps a watcher.
---@async
function roster.put_away_silent()
  local longest_silence = settings.of(nil, NO_SETTINGS).values.backgroundIdleMs
  for _, session in ipairs(roster.all()) do
    local heard = last_heard[session]
    if heard and clock.monotonic() - heard.at > longest_silence then
      roster.finish(session, "leaving")
    end
  end
  job.run("session.whereabouts", "prune")
end

return roster
