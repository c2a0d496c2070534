-- The sessions that a session has handed off to. They are kept in the state folder, since a host's
-- log has no place for them and a restart must not lead to another.
local async = require("base.async")
local failure = require("base.failure")
local hosts = require("hosts")
local job = require("base.job")
local json = require("base.json")
local log = require("base.log")
local person = require("session.person")
local private = require("place.private")
local redact = require("redact")
local state = require("place.state")
local tables = require("base.tables")
local user = require("place.user")

---@class SuccessorName
---@field id string
---@field title? string as it was given, redacted

local successors = {}

local KEPT = 5000
local POINTER = "This session has handed off to “%s”.\n"
  .. "The work goes on in %s, which does not get what you write here."

---@type table<Session, Future> of a list, oldest first
local known = setmetatable({}, { __mode = "k" })

---@type table<Session, true>
local reminded = setmetatable({}, { __mode = "k" })

---Not under a project, since a session can move from one to another.
---@return string
local function folder()
  return user.state_dir() .. "/successors"
end

---@param host string its name
---@param id string the session's
---@return string
local function path_of(host, id)
  return state.keyed_path(folder(), host .. " " .. id, 32)
end

---@param path string
---@return SuccessorName[]?
local function read(path)
  local stored = (state.read(path) or {}).successors
  if not json.is_list(stored) then
    return nil
  end
  return tables.filter(stored, function(successor)
    return type(successor) == "table" and type(successor.id) == "string"
  end)
end

---@async
---@param session Session
---@return SuccessorName[]
local function look_up(session)
  local stored = read(path_of(session.client.host_name, session.id))
  if stored then
    return stored
  end
  local find_earlier = session.host.earlier_successors
  if find_earlier and (session.resume or session.running) and not session.subagent then
    local ok, earlier = failure.try(find_earlier, session:project(), session.id)
    if ok then
      return earlier
    end
    log.warn("cannot tell whether %s has handed off: %s", session.id, earlier)
  end
  return {}
end

---@async
---@param session Session
---@return SuccessorName[] oldest first
function successors.of(session)
  known[session] = known[session] or async.start(look_up, session)
  return known[session]:get()
end

---Blocks.
---@param path string
---@param all SuccessorName[]
---@return true?, string? message
function successors.save(path, all)
  state.prune(folder(), KEPT)
  return state.write(path, { successors = all })
end

---A successor's title tells the topic. Blocks.
---@param ids string[] of the sessions that handed off
function successors.erase_titles(ids)
  for _, host in ipairs(hosts.all()) do
    for _, id in ipairs(ids) do
      local path = path_of(host.name, id)
      local stored = read(path)
      if stored then
        for _, successor in ipairs(stored) do
          successor.title = nil
        end
        failure.check(successors.save(path, stored))
      end
    end
  end
end

---@async
---@param session Session
---@param successor SuccessorName
function successors.add(session, successor)
  local project, all, title = session:project(), successors.of(session), nil
  if successor.title and not private.is_private(session.id) then
    title = redact.text(project, successor.title)
  end
  table.insert(all, { id = successor.id, title = title })
  reminded[session] = nil
  local saved, problem =
    job.run("handoff.successors", "save", path_of(session.client.host_name, session.id), all)
  if not saved then
    log.warn("a restart will forget that %s has handed off: %s", session.id, problem)
  end
end

---@param list SuccessorName[]
---@return string
function successors.ids(list)
  return table.concat(tables.pluck(list, "id"), ", then ")
end

---Leaves the person a note of where the work has gone. A page lists sessions by their titles.
---@async
---@param session Session one that has handed off
function successors.point_out(session)
  local all = successors.of(session)
  local titles = tables.filter_map(all, function(successor)
    return successor.title or successor.id
  end)
  local said = POINTER:format(table.concat(titles, "”, then “"), successors.ids(all))
  person.tell(session:project(), said, session, { here_only = true })
end

---For one who goes on in a session that has handed off, once.
---@async
---@param session Session
function successors.remind(session)
  if session.host.open_successor and successors.of(session)[1] and not reminded[session] then
    reminded[session] = true
    successors.point_out(session)
  end
end

return successors
