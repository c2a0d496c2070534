-- Searches a project's memory, skills and archived sessions.
local async = require("base.async")
local clock = require("base.clock")
local failure = require("base.failure")
local gather = require("archive.gather")
local job = require("base.job")
local redact = require("redact")
local sessions = require("session")
local text = require("base.text")
local tuning = require("policy.tuning")
local worktrees = require("place.repository.worktrees")

local search = {}

-- These two bound the time that the index spends on a query.
local MAX_QUERY_CHARS = 1000
local MAX_REPEATS = 20
local BATCH_MS = 500
local STALLED_AFTER_MS = 30000
local SEPARATORS = { "\0", "\u{A0}", "\u{3000}", "，", "、", "。", "；", "？", "！" }
local TERM_PATTERNS = { "%w+", "[\xE3-\xF4][\x80-\xBF]+" } -- the second is a CJK character or emoji

---@param project Project
---@param case string a field of SearchRefusals
---@param values table<string, string|integer>
---@return string
local function refusal(project, case, values)
  return tuning.fill(tuning.search_refusals(project)[case], values)
end

---The index reads all occurrences of a term once for each time that the query has it.
---@param project Project
---@param words string[]
local function refuse_repetition(project, words)
  local request, counts = table.concat(words, " "):lower(), {}
  for _, pattern in ipairs(TERM_PATTERNS) do
    for term in request:gmatch(pattern) do
      counts[term] = (counts[term] or 0) + 1
      if counts[term] > MAX_REPEATS then
        local values = { term = text.quote(term), limit = MAX_REPEATS }
        failure.usage("%s", refusal(project, "repetitive", values))
      end
    end
  end
end

---@param project Project
---@param request string
---@return string[] words each once, since a repeated one is matched and scored again
local function admit(project, request)
  if text.length(request) > MAX_QUERY_CHARS then
    failure.usage("%s", refusal(project, "too_long", { limit = MAX_QUERY_CHARS }))
  elseif text.is_blank(request) then
    failure.usage("%s", refusal(project, "blank", {}))
  end
  local blocked = redact.blocked(project)
  if blocked then
    failure.raise("%s", refusal(project, "blocked", { why = blocked }))
  end
  local words, seen = {}, {}
  request = text.valid(request)
  for _, separator in ipairs(SEPARATORS) do
    request = request:gsub(separator, " ")
  end
  for word in request:gmatch("%S+") do
    if not seen[word:lower()] then
      seen[word:lower()] = true
      table.insert(words, word)
    end
  end
  refuse_repetition(project, words)
  return #words > 0 and words or { "" }
end

---Gives up only if another process holds the index and gets nowhere, as a suspended one does.
---@param project Project
---@param on_progress fun(bytes_left: integer?)
local function catch_up_fully(project, on_progress)
  local last_bytes, moved_at
  repeat
    local remaining, bytes = job.run("search.indexer", "advance", project, BATCH_MS)
    if bytes ~= last_bytes then
      last_bytes, moved_at = bytes, clock.monotonic()
    end
    local done = remaining == 0 or clock.monotonic() - moved_at > STALLED_AFTER_MS
    on_progress(not done and bytes or nil)
  until done
end

---Takes as long as the index needs to catch up. For a command.
---@param project Project
---@param request string
---@param limit integer
---@param on_progress fun(bytes_left: integer?) called after each batch; with nil after the last
---@return Found
function search.completely(project, request, limit, on_progress)
  local words = admit(project, request)
  gather.ensure(project)
  if worktrees.roots(project.root)[2] then
    job.run("memory.upkeep", "try_across_worktrees", project)
  end
  -- Asking first is the quick way when nothing is new, and may be what finds the index damaged.
  local found = job.run("search.query", "run", project, words, limit)
  for _ = 1, 2 do
    if not found.outdated then
      break
    end
    catch_up_fully(project, on_progress)
    found = job.run("search.query", "run", project, words, limit)
  end
  return found
end

---@type table<string, { finished: Future, again: boolean }> by root
local catching_up = {}

---Goes on after the search has been answered, for as long as someone may search again.
---@param project Project
---@param client Client?
---@return Future finished
local function catch_up(project, client)
  local root = project.root
  local work = catching_up[root]
  if work and not work.finished:is_settled() then
    work.again = true
    return work.finished
  end
  work = {}
  ---@async
  work.finished = async.start(function()
    repeat
      work.again = false
      local remaining = job.run("search.indexer", "advance", project, BATCH_MS)
      local is_wanted = #sessions.list(root) > 0 or client and client:is_connected()
    until (remaining == 0 and not work.again) or not is_wanted
  end)
  catching_up[root] = work
  return work.finished
end

---Answers soon, from an index that may still be behind.
---@async
---@param project Project
---@param request string
---@param limit? integer by default, as limits/search.lua says
---@param client? Client one that asks without a session
---@return Found
function search.promptly(project, request, limit, client)
  limit = limit or tuning.search(project).hits
  local words = admit(project, request)
  gather.ensure(project)
  local deadline = clock.monotonic() + tuning.search(project).catch_up_ms
  ---@async
  local function catch_up_and_ask()
    local finished = catch_up(project, client)
    if finished:wait(deadline - clock.monotonic()) then
      finished:get()
    end
    return job.run_ahead("search.query", "run", project, words, limit)
  end
  local found = catch_up_and_ask()
  if found.behind > 0 and clock.monotonic() < deadline then
    return catch_up_and_ask()
  end
  return found
end

---Waits for the batches under way.
---@async
function search.settle()
  for _, work in pairs(catching_up) do
    work.finished:wait()
  end
end

return search
