-- Pages of a running DSH's log.
local decode = require("hosts.dsh.live.entry")
local failure = require("base.failure")
local header = require("hosts.dsh.header")
local json = require("base.json")
local jsonl = require("core.jsonl")
local records = require("hosts.dsh.records")
local tables = require("base.tables")

local PAGE_MS = 60000
local QUOTED_TYPES = tables.set(tables.filter_map(records.CONVERSATION_TYPES, json.encode))

---@param line any
---@param answer table the one that it came in
---@return ConversationEntry
local function decode_own(line, answer)
  local entry = decode(line)
  if not entry or math.type(entry.position) ~= "integer" then
    failure.raise("each event from memory/conversation must be a JSON text with a seq")
  end
  ---@cast entry -nil
  entry.is_live = entry.position >= (math.tointeger(answer.past) or 0)
  return entry
end

---@param answer table to `host/events`
---@param from integer
---@return boolean
local function is_log_page(answer, from)
  local has_extent = type(answer.header) == "table" and math.type(answer.total) == "integer"
  if not (has_extent and json.is_list(answer.events)) then
    return false
  end
  for _, line in ipairs(answer.events) do
    if type(line) ~= "string" or line:sub(1, 1) ~= "{" or line:find("\n", 1, true) then
      return false
    end
  end
  return #answer.events > 0 or from >= answer.total
end

---Most events are stream chunks, which are passed over without being decoded.
---@param answer table to `host/events`
---@param from integer
---@return ConversationEntry[]
local function own_entries(answer, from)
  local entries, inherited = {}, math.tointeger(answer.inherited) or 0
  for index, line in ipairs(answer.events) do
    if from + index > inherited and QUOTED_TYPES[jsonl.pick(line, "type")] then
      table.insert(entries, decode_own(line, answer))
    end
  end
  return entries
end

---@param client Client
---@return LiveHost
return function(client)
  local host = {}

  ---@async
  ---@param method string
  ---@param what string is being read, for the error
  ---@return table
  local function ask(method, session, from, what)
    local answer, problem = client:request(method, { session = session, from = from }, PAGE_MS)
    return (failure.check(answer, ("cannot get the session's %s: %s"):format(what, problem)))
  end

  ---@async
  function host.read_log(session, from)
    local answer = ask("host/events", session, from, "events")
    failure.check(
      is_log_page(answer, from),
      "host/events must answer with a header, a total and the next events, each one line of JSON"
    )
    return {
      header = header.render(session, answer.header),
      lines = answer.events,
      total = answer.total,
      own_entries = function()
        return own_entries(answer, from)
      end,
    }
  end

  ---@async
  function host.read_own_messages(session, from)
    local answer = ask("memory/conversation", session, from, "conversation")
    failure.check(
      json.is_list(answer.events) and (not answer.next or (math.tointeger(answer.next) or 0) > from),
      "memory/conversation must answer with events and, if there are more, a later seq as next"
    )
    local entries = tables.filter_map(answer.events, function(line)
      return decode_own(line, answer)
    end)
    return { entries = entries, next = answer.next, total = math.tointeger(answer.total) }
  end

  ---@async
  function host.read_messages(session, from)
    local answer = ask("handoff/conversation", session, from, "conversation")
    local page = { lines = answer.events or {}, decoder = "hosts.dsh.live.entry" }
    if (math.tointeger(answer.next) or from) > from then
      page.next = answer.next
    end
    return page
  end

  return host
end
