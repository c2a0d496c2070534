-- Answers a query from the index as it stands.
local archive_index = require("archive.index")
local clock = require("base.clock")
local database = require("search.database")
local filepath = require("base.filepath")
local redact = require("redact")
local snippet = require("search.snippet")
local sources = require("search.sources")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---@class Hit
---@field kind "memory"|"skill"|"session"
---@field session? string the safe id
---@field skill? string its name
---@field title? string the session's
---@field date? string YYYY-MM-DD
---@field path string from the project's root, which it may leave
---@field line? integer in that file
---@field seq? integer the event's number
---@field role? "user"|"assistant"|"call"|"tool"
---@field abandoned? boolean a rewind has taken it back
---@field snippet string on one line
---@field marked string the snippet, with its matches between `snippet.OPEN` and `snippet.CLOSE`

---@class Found
---@field hits Hit[] best first
---@field behind integer how many sources the index has yet to catch up with
---@field outdated boolean it is behind, or still holds something that was deleted
---@field problems string[] why some could not be read

local query = {}

-- Ranking reads every occurrence, so of very many matches only the newest are ranked.
local RANKED_AT_MOST = { notes = 1000, talk = 1000, tools = 200 }

-- A long message has several passages, of which the best stands for it.
local RANK = [[
  SELECT passages.*, min(score) AS best FROM (
    SELECT rowid, SCORE AS score FROM TIER WHERE TIER MATCH ? ORDER BY rowid DESC LIMIT ?
  ) AS matched JOIN passages ON passages.id = matched.rowid
  WHERE aside IS NOT 'repeat'
  GROUP BY source, line ORDER BY best, time DESC, id LIMIT ?]]
local MATCH_BEYOND = "SELECT rowid FROM tools(?) ORDER BY rowid DESC LIMIT 1 OFFSET ?"
local HIGHLIGHT = "SELECT highlight(TIER, 0, ?, ?) AS marked FROM TIER(?) WHERE rowid = ?"

---Each word becomes a quoted phrase, so none of it is syntax.
---@param words string[]
---@return string
local function expression_of(words)
  local phrases = tables.filter_map(words, function(word)
    return '"' .. word:gsub('"', '""') .. '"'
  end)
  return table.concat(phrases, " ")
end

---@param project Project
---@param source Source
---@param passage table
---@param marked string
---@return Hit
local function hit_of(project, source, passage, marked)
  local dated, date = pcall(clock.date, passage.time) -- a log can hold any number
  return {
    kind = source.kind,
    session = source.kind == "session" and source.name or nil,
    skill = source.kind == "skill" and source.name or nil,
    date = passage.time and dated and date or nil,
    path = filepath.relative(source.path, project.root),
    line = passage.line,
    seq = passage.seq,
    role = passage.role,
    abandoned = passage.aside == "abandoned" or nil,
    snippet = snippet.plain(marked),
    marked = marked,
  }
end

---@param sql Sql
---@param expression string
---@param tier string
---@param limit integer
---@return table[] passages best first
local function ranked(sql, expression, tier, limit)
  -- Words that tools print all the time single nothing out, and take longest to score.
  local is_commonplace = tier == "tools" and sql(MATCH_BEYOND, expression, RANKED_AT_MOST.tools)[1]
  local statement = RANK:gsub("SCORE", is_commonplace and "0" or "bm25(TIER)"):gsub("TIER", tier)
  return sql(statement, expression, RANKED_AT_MOST[tier], limit)
end

---A session may read one file many times, so a tool's snippet is given once a session.
---@param project Project
---@param sql Sql
---@param search { expression: string, word_count: integer, sources: table<string, Source> }
---@param tier string
---@param limit integer
---@return Hit[]
local function best_of(project, sql, search, tier, limit)
  if limit <= 0 then
    return {}
  end
  local hits, seen = {}, {}
  local highlight = HIGHLIGHT:gsub("TIER", tier)
  for _, passage in ipairs(ranked(sql, search.expression, tier, 3 * limit)) do
    local source = search.sources[passage.source]
    if source and #hits < limit then
      local row = sql(highlight, snippet.OPEN, snippet.CLOSE, search.expression, passage.id)[1]
      local marked = snippet.of(row.marked, search.word_count, tuning.search(project))
      if not seen[source.path .. marked] then
        table.insert(hits, hit_of(project, source, passage, marked))
        seen[source.path .. marked] = tier == "tools"
      end
    end
  end
  return hits
end

---@param project Project
---@param hits Hit[]
local function add_titles(project, hits)
  local entries = tables.by_key(#hits > 0 and archive_index.read(project) or {}, "id")
  for _, hit in ipairs(hits) do
    local entry = entries[hit.session]
    if entry then
      local title = redact.text(project, entry.title)
      hit.title = text.ellipsize(title, tuning.search(project).title_chars)
      hit.date = hit.date or entry.date:match("^%d+%-%d+%-%d+")
    end
  end
end

---@param project Project
---@param words string[]
---@param limit integer
---@return Found
function query.run(project, words, limit)
  local current, notes_share = sources.list(project), tuning.search(project).notes_share
  local search = {
    expression = expression_of(words),
    word_count = #words,
    sources = tables.by_key(current, "path"),
  }
  return database.use(project, function(sql)
    sql("BEGIN")
    local lag = sources.lag(project, sql, current)
    -- Memory and skills come first, but leave places to sessions that want them.
    local notes = best_of(project, sql, search, "notes", limit)
    local room = limit - math.min(#notes, math.ceil(limit * notes_share))
    local said = best_of(project, sql, search, "talk", room)
    tables.extend(said, best_of(project, sql, search, "tools", room - #said))
    local hits = tables.extend(tables.first(notes, limit - #said), said)
    add_titles(project, hits)
    local behind = #lag.stale
    local outdated = behind + #lag.gone > 0
    return { hits = hits, behind = behind, outdated = outdated, problems = lag.problems }
  end)
end

return query
