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
---@field rewound? { turns_back: integer, ranges: LineRange[] } as last found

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
---@param stretch { header: SessionHeader, place: TranscriptPlace, is_rewritten: boolean? }
local function remember(followed, stretch)
  if stretch.is_rewritten then
    followed.edition, followed.places, followed.furthest = followed.edition + 1, {}, nil
    followed.rewound = nil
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

  ---@param session string
  ---@return Followed
  local function followed_of(session)
    sessions[session] = sessions[session] or { in_turn = async.queue(), edition = 0, places = {} }
    return sessions[session]
  end

  ---@param session string
  ---@return Transcript?
  local function transcript(session)
    local path = transcript_of(session)
    local header = sessions[session] and sessions[session].header
    return path and { host = host.name, path = path, header = header }
  end

  ---@async
  ---@param session string
  ---@param from integer
  ---@param with_lines boolean
  ---@return TranscriptStretch? stretch nil while there is no transcript
  ---@return integer edition
  local function read(session, from, with_lines)
    local followed = followed_of(session)
    ---@async
    return followed.in_turn(function()
      local file = transcript(session)
      local stretch = file
        and job.run(READER, "read", file, {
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
  function live.count_archived(session, path)
    local followed = followed_of(session)
    ---@async
    return followed.in_turn(function()
      local file, earlier = transcript(session), followed.furthest
      if not file then
        return nil
      end
      local header, places = job.run(READER, "match", file, path)
      for _, place in ipairs(places or {}) do
        remember(followed, { header = header, place = place })
      end
      followed.furthest = earlier or followed.furthest -- only it can show a rewrite since its read
      return places and places[#places].position, followed.edition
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

  ---The whole transcript is read again only after a record that may have taken others back.
  ---@async
  function live.rewound(session)
    local followed, file = followed_of(session), transcript(session)
    local turns_back = followed.furthest and followed.furthest.turns_back or 0
    if not file or turns_back == 0 then
      return {}
    end
    local found = followed.rewound
    if not found or found.turns_back ~= turns_back then
      found = { turns_back = turns_back, ranges = job.run(READER, "rewound", file) }
      followed.rewound = found
    end
    return found.ranges
  end

  function live.read_messages(session)
    return { transcript = transcript(session) }
  end

  function live.forget(session)
    sessions[session] = nil
  end

  return live
end
