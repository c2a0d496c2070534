-- Tells the person something that they did not just ask for, and never the model. What no host
-- can show now waits in the project's state folder, for any engine and any host.
local async = require("base.async")
local checkout = require("place.checkout")
local clock = require("base.clock")
local fs = require("base.fs")
local sessions = require("session")
local state = require("place.state")
local tables = require("base.tables")
local text = require("base.text")

---@class PersonNews
---@field text string its first line gives the point, since DSH folds the rest away
---@field failed? boolean
---@field session? string the one that it is for, as long as that is open
---@field at number epoch milliseconds

local person = {}

local MAX_CHARS = 8000
local KEPT = 20
local STALE_MS = 7 * 24 * 3600 * 1000

---@type table<string, true> the files of news that a host is being given
local on_its_way = {}

---@param root string
---@return string
local function folder_of(root)
  return checkout.state_dir(root) .. "/news"
end

---@param root string
---@param news PersonNews
local function keep(root, news)
  state.note(state.keyed_path(folder_of(root), news.text, 16), news)
  state.prune(folder_of(root), KEPT)
end

---@param session Session
---@return boolean
local function can_show(session)
  return session.host.tell_person ~= nil and not session.closed and not session.subagent
end

---Neither waits nor throws.
---@param project Project
---@param said string
---@param session? Session by default, whichever of the project's is heard from next
---@param options? { failed: boolean?, here_only: boolean? } with `here_only` it is never kept, since it would mislead in another session
function person.tell(project, said, session, options)
  options = options or {}
  ---@type PersonNews
  local news = {
    text = text.ellipsize(text.printable(said), MAX_CHARS),
    failed = options.failed,
    at = clock.now(),
  }
  if session and not session.subagent then
    news.session = session.id
  end
  ---@async
  async.spawn(function()
    local is_shown = session and can_show(session) and session.host.tell_person(session.id, news)
    if not (is_shown or options.here_only) then
      keep(project.root, news)
    end
  end)
end

---@param news PersonNews
---@param session Session
---@return boolean
local function is_for_another(news, session)
  for _, other in ipairs(sessions.list(session.root)) do
    if other.id == news.session and other ~= session then
      return true
    end
  end
  return false
end

---News that waits, while one session's host is given it.
---@class TakenNews: PersonNews
---@field shown fun() the person has it
---@field release fun() to be called last, whether they have it or not

---@param session Session
---@return TakenNews[] oldest first
function person.take_waiting(session)
  local taken = {}
  for _, path in ipairs(fs.paths_in(folder_of(session.root))) do
    local news = path:find("%.json$") and not on_its_way[path] and state.read(path) or {}
    local is_whole = type(news.text) == "string" and type(news.at) == "number"
    if is_whole and clock.now() - news.at > STALE_MS then
      fs.unlink(path)
    elseif is_whole and not is_for_another(news, session) then
      on_its_way[path] = true
      local handles = {}
      function handles.shown()
        fs.unlink(path)
      end
      function handles.release()
        on_its_way[path] = nil
      end
      table.insert(taken, tables.merge(news, handles))
    end
  end
  table.sort(taken, function(a, b)
    return a.at < b.at
  end)
  return taken
end

---@param project Project
---@param is_void fun(news: table): boolean is asked of each that waits
function person.withdraw(project, is_void)
  for _, path in ipairs(fs.paths_in(folder_of(project.root))) do
    if is_void(state.read(path) or {}) then
      fs.unlink(path)
    end
  end
end

---For a host that can be asked to show something.
---@async
---@param session Session
function person.show_waiting(session)
  for _, news in ipairs(can_show(session) and person.take_waiting(session) or {}) do
    if session.host.tell_person(session.id, news) then
      news.shown()
    end
    news.release()
  end
end

return person
