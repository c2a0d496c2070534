local failure = require("base.failure")
local flag = require("operation.catalog").flag
local job = require("base.job")
local tables = require("base.tables")
local text = require("base.text")

local WHICH = "Name the session: `watchkeep private ID`. In Claude Code or Codex, send the message "
  .. "`watchkeep private`; in DSH, /private. WATCHKEEP_PRIVATE=1 makes all of a run's sessions private."
local NEEDS_PERSON =
  "Only a person can undo it. Run this in a terminal of your own, or /private off in DSH."

---@param typed string?
---@param call Call
---@return string id
local function session_meant(typed, call)
  if typed then
    return job.run("privacy", "identify", call.project, typed)
  elseif call.session then
    return call.session.id
  end
  local ids = require("hosts").surrounding_sessions()
  if ids[2] then
    failure.usage("This runs within several sessions; name one: %s", table.concat(ids, ", "))
  end
  return ids[1] or failure.usage("%s", WHICH)
end

---An agent's shell can run any command, so there is no --yes.
---@param id string
---@param call Call
---@return Outcome
local function undo(id, call)
  job.run("privacy", "check_undo", id)
  failure.check(call.confirm and not require("hosts").surrounding_sessions()[1], NEEDS_PERSON)
  if not call.confirm(("Let all of session %s be archived, from its start?"):format(id)) then
    return { data = { session = id, private = true }, extra = "It stays private.", failed = true }
  end
  local data = { session = id, private = false, descendants = job.run("privacy", "undo", id) }
  return { data = data, extra = require("privacy.wording").undone(id) }
end

---@return Outcome
local function list()
  local clock, lines = require("base.clock"), {}
  local marks = tables.filter_map(require("place.private").list(), function(mark)
    local origin = mark.parent and ", which comes from " .. mark.parent or ""
    table.insert(
      lines,
      text.printable_line(clock.date(mark.since) .. "  " .. mark.session .. origin)
    )
    return { id = mark.session, since = clock.iso(mark.since), parent = mark.parent }
  end)
  lines[1] = lines[1] or "No session is private."
  return { data = { sessions = marks }, extra = table.concat(lines, "\n") }
end

---@type Operation
return {
  summary = "Keep a session out of the archive, memory, skills and search",
  details = "What is stored of its conversation is erased, and what was learned from it is listed. "
    .. "It covers the session's subagents, forks and successors, in all your projects. "
    .. "Without ID it is the session whose host runs the command.",
  parameters = {
    { name = "id", type = "string?", terminal = "[ID]", help = "The session's id, or its start" },
    flag("undo", "Let the session be archived again; asks first"),
    flag("list", "Show the private sessions"),
  },
  json = {},
  slash = {
    "private",
    aliases = { "private on" },
    menu = { description = "Keep this session out of the archive, memory and search" },
  },
  run = function(arguments, call)
    if arguments.list then
      if arguments.id or arguments.undo then
        failure.usage("--list goes with neither ID nor --undo")
      end
      return list()
    end
    local id = session_meant(arguments.id, call)
    if arguments.undo then
      return undo(id, call)
    elseif call.session then
      require("place.private").mark(id)
      require("session.privacy").look_again(call.session) -- or its next turn would tell of it again
    end
    local report = job.run("privacy", "make", call.project, id)
    local said = require("privacy.wording").made(report)
    return {
      data = tables.merge(report, { private = true }),
      extra = said,
      failed = report.problems[1] ~= nil,
    }
  end,
  describe = function(_, _, said)
    return said
  end,
}
