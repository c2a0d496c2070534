-- The first message for carrying an archived session on, in any host. No model writes any of it.
local drafts = require("handoff.draft")
local failure = require("base.failure")
local gist = require("handoff.gist")
local gist_text = require("handoff.gist_text")
local hosts = require("hosts")
local log = require("hosts.log")
local material = require("handoff.material")
local printed_handoff = require("hosts.printed_handoff")
local render = require("session.render")
local store = require("archive.store")
local tables = require("base.tables")
local tags = require("handoff.tags")
local text = require("base.text")
local tuning = require("policy.tuning")
local warn = require("base.log").warn

local printed = {}

local SEPARATOR = render.SEPARATOR
local NEWEST_MESSAGES = 200 -- are kept while a log is read, so that a long one needs no more memory

---@param project Project
---@param archive Archive
---@param header SessionHeader
---@return Message[] messages those of its parent's that a fork only refers to
local function inherited(project, archive, header)
  local gather, seen = hosts.named(header.host).inherited_in_archives, { [header.id] = true }
  if not gather or header.subagent then
    return {}
  end
  return gather(archive.jsonl, function(id)
    local parent = not seen[id] and store.find(project, id)
    seen[id] = true
    if not parent then
      warn("this lacks what was said before the fork; import the session %s to have it", id)
    end
    return parent and parent.jsonl or nil
  end)
end

---@param project Project
---@param archive Archive
---@param header SessionHeader
---@return Gist
---@return Message[] newest
local function read(project, archive, header)
  local reader <close> = failure.check(log.open(archive.jsonl))
  local cwd = header.cwd or project.root
  local source = { id = header.id, host = header.host, cwd = cwd, by_request = true }
  local earlier, taken, newest = inherited(project, archive, header), 0, {}
  local found = gist.gather(project, source, function()
    taken = taken + 1
    local entry = earlier[taken] and { message = earlier[taken] } or reader:next()
    if entry and entry.message then
      table.insert(newest, entry.message)
      if #newest > NEWEST_MESSAGES then
        table.remove(newest, 1)
      end
    end
    return entry
  end)
  return found, newest
end

---@param project Project
---@param newest Message[]
---@param reserved string[] headings
---@param room integer chars
---@return string rendering of as many of the last messages as fit
local function recent_within(project, newest, reserved, room)
  local blocks, tokens = {}, project.settings.handoffKeepTokens
  for position = #newest, 1, -1 do
    local block = material.kept_text(project, newest[position], true)
    if block then
      block = tags.inert(block, reserved)
      room, tokens = room - text.length(block .. SEPARATOR), tokens - text.tokens(block)
      if room < 0 or tokens < 0 then
        break
      end
      table.insert(blocks, 1, block)
    end
  end
  return table.concat(blocks, SEPARATOR)
end

---@param project Project
---@param archive Archive
---@param focus string?
---@return string
function printed.first_message(project, archive, focus)
  local header = log.header({ path = archive.jsonl })
  local found, newest = read(project, archive, header)
  if #newest == 0 then
    failure.raise("the session %s has no messages to carry on from", archive.id)
  end
  local question, words = gist.pending_question(project, found), found.words
  if question then
    question = render.shorten(project, question, tuning.conversation(project).assistant_chars)
  end
  local frame = drafts.wording(project, { id = header.id, cwd = header.cwd or project.root }, {
    language = found.language,
    wait_for = drafts.causes_to_wait(found, question),
  })
  local reserved = tables.extend({ frame.question_heading }, frame.other_headings)
  local roles_too = tables.joined(reserved, render.HEADINGS)

  local parts = { printed_handoff.START, frame.opening }
  local ending = gist_text.closing(found, frame, { focus = focus, question = question }, roles_too)
  table.insert(ending, printed_handoff.END)
  ---@return integer
  local function room_left()
    local used = table.concat(parts, SEPARATOR) .. SEPARATOR .. table.concat(ending, SEPARATOR)
    return tuning.handoff(project).printed_chars - text.length(used)
  end

  local for_gist = math.floor(room_left() * tuning.handoff(project).gist_share)
  tables.extend(parts, gist_text.whole(project, found, for_gist, roles_too))
  local before = SEPARATOR .. words.before_recent .. SEPARATOR
  local room = room_left() - text.length(before .. tags.wrap("recent-conversation", ""))
  local recent = recent_within(project, newest, reserved, room)
  if recent ~= "" then
    tables.extend(parts, { words.before_recent, tags.wrap("recent-conversation", recent) })
  end
  return table.concat(tables.extend(parts, ending), SEPARATOR)
end

return printed
