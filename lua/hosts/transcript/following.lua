-- The conversation of a host that cannot be asked for it, but writes it to a transcript. A record's
-- position counts the records that an archive keeps. Jobs do the reading, each from where one left off.
local async = require("base.async")
local job = require("base.job")

local READER = "hosts.transcript.followed_log"
local PLACES_KEPT = 8 -- features read at their own pace

---What is known of one session's transcript.
---@class Followed
---@field in_turn async fun(action: function, ...): ...
---@field edition integer see LogPage
---@field places TranscriptPlace[] where the latest reads ended, newest first
---@field furthest? TranscriptPlace
---@field header? SessionHeader

---@param followed Followed
---@param from integer
---@return TranscriptPlace? nearest at or before it
local function place_before(followed, from)
  local nearest
  for _, place in ipairs(followed.places) do
    if place.position <= from and (not nearest or place.position > nearest.position) then
      nearest = place
    end
  end
  return nearest
end

---@param followed Followed
---@param stretch TranscriptStretch
local function remember(followed, stretch)
  if stretch.is_rewritten then
    followed.edition, followed.places, followed.furthest = followed.edition + 1, {}, nil
  end
  local reached, places = stretch.place, { stretch.place }
  for _, place in ipairs(followed.places) do
    if place.position ~= reached.position and #places < PLACES_KEPT then
      table.insert(places, place)
    end
  end
  followed.places, followed.header = places, stretch.header
  if not followed.furthest or reached.position >= followed.furthest.position then
    followed.furthest = reached
  end
end

---@param host Host
---@param transcript_of fun(session: string): string? nil if the host keeps none
---@return LiveHost
return function(host, transcript_of)
  local live = { one_log = true, logs_late = true }

  ---@type table<string, Followed> by session
  local sessions = {}

  ---@async
  ---@param session string
  ---@param from integer
  ---@param with_lines boolean
  ---@return TranscriptStretch? stretch nil while there is no transcript
  ---@return integer edition
  local function read(session, from, with_lines)
    local followed = sessions[session] or { in_turn = async.queue(), edition = 0, places = {} }
    sessions[session] = followed
    ---@async
    return followed.in_turn(function()
      local path = transcript_of(session)
      local stretch = path
        and job.run(READER, "read", { host = host.name, path = path, header = followed.header }, {
          from = from,
          with_lines = with_lines,
          start = place_before(followed, from),
          furthest = followed.furthest,
        })
      if stretch then
        remember(followed, stretch)
      end
      return stretch, followed.edition
    end)
  end

  ---@async
  function live.read_log(session, from)
    local stretch, edition = read(session, from, true)
    local page = { header = "", lines = {}, total = 0, edition = edition, is_absent = not stretch }
    if stretch then
      page.header = require("hosts.transcript.archive_header").render(stretch.header)
      page.lines, page.title = stretch.lines, stretch.title
      page.total = stretch.has_more and math.maxinteger or stretch.place.position
      page.own_entries = stretch.entries and function()
        return stretch.entries
      end
    end
    return page
  end

  ---@async
  function live.read_own_messages(session, from)
    local stretch, edition = read(session, from, false)
    if not stretch then
      return { entries = {}, edition = edition, is_absent = true }
    end
    local page = { entries = stretch.entries, edition = edition }
    page[stretch.has_more and "next" or "total"] = stretch.place.position
    return page
  end

  function live.read_messages(session)
    local path = transcript_of(session)
    local header = sessions[session] and sessions[session].header
    return { transcript = path and { host = host.name, path = path, header = header } }
  end

  function live.forget(session)
    sessions[session] = nil
  end

  return live
end
