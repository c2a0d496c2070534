local catalog = require("operation.catalog")
local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local UNASKED = "No call was made: there is no terminal to ask on. Add --yes to go ahead."
local ASK_IN_SESSION = "`/memory learn --yes` goes ahead."
local NO_MODEL = "%s. Choose one with `watchkeep model use`, or run /memory learn in DSH"

---@param planned Lesson[]
---@param read integer
---@return table data
local function cost_of(planned, read)
  local data = { sessions = {}, calls = 0, tokens = 0, read = read, learned = {} }
  for _, lesson in ipairs(planned) do
    data.calls, data.tokens = data.calls + lesson.calls, data.tokens + lesson.tokens
    local listed = { id = lesson.session, messages = lesson.messages, tokens = lesson.tokens }
    table.insert(data.sessions, listed)
  end
  return data
end

---@param data table
---@return string
local function describe_cost(data)
  if data.sessions[1] then
    local what = ("Learning from %s"):format(text.count(#data.sessions, "archived session"))
    local cost = "%s takes about %s, which send about %d tokens."
    return cost:format(what, text.count(data.calls, "model call"), data.tokens)
  elseif data.read > 0 then
    return "The archived sessions hold nothing that has not been read. `watchkeep memory learn --again` reads them anew."
  end
  return "No session is archived here; `watchkeep import` adds a host's own logs."
end

---@param learned Learned[]
---@return string[] lines the outcome first, since DSH shows only that line at first
local function describe_learned(learned)
  local lines = {}
  for index, one in ipairs(learned) do
    local outcome = require("memory.overview").outcome(one)
    lines[index] = ("%s: %s"):format(text.escape(one.session), outcome)
  end
  local headline = ("Read %s."):format(text.count(#learned, "session"))
  if require("memory.learn").has_stopped(learned) then
    headline = ("Stopped at session %d, whose conversation is still pending."):format(#learned)
  end
  return tables.joined({ headline }, lines)
end

---@async
---@param given LessonChoice|{ yes: boolean? }
---@param call Call
---@return Outcome
local function run(given, call)
  if given.limit and given.limit < 1 then
    failure.usage("--limit must be a whole number, 1 or more")
  end
  local choice =
    { ids = (given.ids or {})[1] and given.ids, again = given.again, limit = given.limit }
  local planned, read = require("base.job").run("memory.lessons", "plan", call.project, choice)
  local data = cost_of(planned, read)
  if not planned[1] then
    return { data = data }
  elseif call.show then
    call.show(describe_cost(data) .. "\n")
  end
  local learn, model = require("memory.learn"), require("model")
  local lacking = model.lacking(call.project, call.session or model.terminal())
  if lacking then
    data.error = NO_MODEL:format((lacking:gsub("^%l", string.upper):gsub("%.$", "")))
  elseif given.yes or call.confirm and call.confirm("Go ahead?") then
    data.learned = learn.run(call, planned, given.again)
  elseif not (call.confirm or call.session) then
    data.error = UNASKED
  end
  return { data = data, failed = data.error ~= nil or learn.has_stopped(data.learned) }
end

---@type Operation
return {
  summary = "Build memory from archived sessions, after showing the cost",
  parameters = {
    {
      name = "yes",
      type = "boolean?",
      terminal = "--yes",
      help = "Do not ask",
      parse = function(typed)
        return typed == true or typed == "--yes" or failure.usage("Usage: /memory learn [--yes]")
      end,
    },
    { name = "ids", type = "list?", terminal = "[ID…]", help = "Only these sessions" },
    {
      name = "limit",
      type = "integer?",
      terminal = "--limit N",
      help = "Only the newest",
      parse = catalog.parse_count,
    },
    catalog.flag("again", "Also what passes have read before"),
  },
  callers = "person",
  work = "waiting",
  stores_text = true,
  patient = true,
  json = { sessions = {}, calls = 0, tokens = 0, learned = {} },
  slash = { "memory learn [--yes]" },
  run = run,
  describe = function(data, call)
    if data.learned[1] then
      return table.concat(describe_learned(data.learned), "\n")
    elseif not data.sessions[1] then
      return describe_cost(data)
    elseif call.session then
      return describe_cost(data) .. " " .. (data.error or ASK_IN_SESSION)
    end
    return data.error or "No call was made."
  end,
}
