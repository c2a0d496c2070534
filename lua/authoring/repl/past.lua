-- Facts from what has happened in the project: its decision log and its archived sessions.
local archives = require("archive.store")
local clock = require("base.clock")
local contract = require("script.contract")
local decisions = require("policy.decisions")
local failure = require("base.failure")
local index = require("archive.index")
local log = require("hosts.log")
local tables = require("base.tables")
local text = require("base.text")

---@class PastSession
---@field said table<string, string[]> the texts of each role, oldest first
---@field elapsed_ms integer from its first message to its last
---@field window? integer
---@field usage integer[] the tokens of each request
---@field archives integer in the project

local past = {}

---The facts that each decision would have had at the session's end, with no pass before.
---@type table<string, fun(session: PastSession): table>
local FACTS = {
  autolearn = function(session)
    local turns, ms = #session.said.user, session.elapsed_ms
    return { turns = turns, elapsed_ms = ms, new_material = true, archives = session.archives }
  end,
  consolidate = function(session)
    return { turns = #session.said.user, elapsed_ms = session.elapsed_ms }
  end,
  handoff = function(session)
    local usage = session.usage
    return { window = session.window, baseline = usage[1], tokens = usage[#usage] }
  end,
  language = function(session)
    return { messages = session.said.user }
  end,
  pending_question = function(session)
    return { text = session.said.assistant[#session.said.assistant] or "" }
  end,
  user_messages = function(session)
    return { messages = session.said.user }
  end,
}

---@param archive Archive
---@return PastSession
local function read(archive)
  local session = { said = { user = {}, assistant = {} }, usage = {}, elapsed_ms = 0 }
  local reader <close> = failure.check(log.open(archive.jsonl, { with_usage = true }))
  local began
  for entry in reader.next, reader do
    local message, usage = entry.message, entry.usage or { tokens = 0 }
    session.window = usage.window or session.window
    if usage.tokens > 0 then
      table.insert(session.usage, usage.tokens)
    end
    if message and session.said[message.role] and not text.is_blank(message.text) then
      table.insert(session.said[message.role], message.text)
      began = began or message.time
      session.elapsed_ms = message.time and message.time - began or session.elapsed_ms
    end
  end
  return session
end

---@param project Project
---@return ListedArchive[] the latest first
local function latest_first(project)
  local listed = archives.list(project)
  table.sort(listed, function(a, b)
    return a.mtime > b.mtime
  end)
  return listed
end

---@param project Project
---@return { id: string, date: string, title: string? }[] the latest first
function past.sessions(project)
  local entries = tables.by_key(index.read(project), "id")
  return tables.filter_map(latest_first(project), function(archive)
    local entry = entries[archive.id] or {}
    return {
      id = archive.id,
      date = entry.date or clock.date(archive.mtime // 1),
      title = entry.title,
    }
  end)
end

---@param project Project
---@param name string
---@param id? string
---@return table facts redacted
function past.archived(project, name, id)
  if not FACTS[name] then
    failure.raise(
      "an archive has facts for %s; name one of those, or try logged(name)",
      table.concat(tables.sorted_keys(FACTS), ", ")
    )
  end
  local listed = latest_first(project)
  failure.check(listed[1], "this project has no archived session")
  local archive = not id and listed[1] or archives.find(project, tostring(id))
  local problem = ("no archived session has the id %s; see sessions()"):format(id)
  local session = read(failure.check(archive, problem))
  session.archives = #listed
  return (decisions.redacted(project, FACTS[name](session)))
end

---@param project Project
---@param name string
---@param age? integer 1 is the latest
---@return table facts
function past.logged(project, name, age)
  contract.of(name)
  local kept = tables.pluck(decisions.read(project, { name }), "facts")
  failure.check(math.type(age or 1) == "integer", "logged takes a name and a whole number")
  return kept[#kept + 1 - (age or 1)]
    or failure.raise("the log holds %s", text.count(#kept, name .. " decision"))
end

return past
