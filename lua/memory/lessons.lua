-- The archived conversation that no pass has been given, and what reading it would cost. It blocks.
local archives = require("archive.store")
local backlog = require("memory.backlog")
local failure = require("base.failure")
local log = require("hosts.log")
local named = require("archive.named")
local private = require("place.private")
local question = require("memory.question")
local render = require("session.render")
local tables = require("base.tables")
local text = require("base.text")
local tuning = require("policy.tuning")

---One session's part.
---@class Lesson
---@field session string its host's id
---@field path string of its archive
---@field started integer
---@field messages integer
---@field calls integer
---@field tokens integer that its calls send, estimated

---@class LessonChoice
---@field ids? string[] as typed; all, if left out
---@field again? boolean what passes have read counts too
---@field limit? integer only the newest

local lessons = {}

local ENTRIES_AT_ONCE = 2000
local HEADER_LINES = 1

---With the positions that a live session has, so that each message is read once by either way.
---@param path string
---@param take fun(entry: ConversationEntry)
local function each_entry(path, take)
  local reader <close> = failure.check(log.open(path))
  for logged in reader.next, reader do
    local message = logged.message
    local position = message and (message.seq or logged.line - HEADER_LINES - 1)
    if message and position and not message.is_inherited then
      take({
        position = position,
        time = message.time or 0,
        message = message,
        is_landmark = true,
        bytes = 0,
      })
    end
  end
end

---@param project Project
---@param lesson Lesson
---@param again boolean?
---@param overhead integer tokens in each call beside the conversation
local function measure(project, lesson, again, overhead)
  local chars, tokens, seen = 0, 0, {}
  local is_unread = backlog.unread(project, lesson.session)
  each_entry(lesson.path, function(entry)
    local block = (again or is_unread(entry.position))
      and render.block(project, entry.message, true, seen)
    if block then
      lesson.messages = lesson.messages + 1
      chars, tokens = chars + text.length(block), tokens + text.tokens(block)
    end
  end)
  lesson.calls = math.ceil(chars / tuning.memory(project).conversation_chars)
  lesson.tokens = tokens + lesson.calls * overhead
end

---Subagents feed no memory.
---@param project Project
---@param ids string[]?
---@return Lesson[] unmeasured newest first
local function candidates(project, ids)
  local chosen
  if ids then
    chosen = tables.filter_map(ids, function(id)
      return named(project, id)
    end)
  else
    chosen = archives.list(project)
  end
  ---@type Lesson[]
  local found = tables.filter_map(tables.sorted_keys(tables.by_key(chosen, "jsonl")), function(path)
    local _, header = log.host_of(path)
    if not header or header.subagent or private.is_private(header.id) then
      return nil
    end
    return { session = header.id, path = path, started = header.started, messages = 0 }
  end)
  table.sort(found, function(a, b)
    return a.started > b.started or a.started == b.started and a.session > b.session
  end)
  return found
end

---@param project Project
---@param choice LessonChoice
---@return Lesson[] planned oldest first, so that later talk corrects earlier
---@return integer read sessions that hold nothing new
function lessons.plan(project, choice)
  local planned, read, overhead = {}, 0, question.overhead(project)
  for _, lesson in ipairs(candidates(project, choice.ids)) do
    if #planned == choice.limit then
      break
    end
    measure(project, lesson, choice.again, overhead)
    if lesson.messages > 0 then
      table.insert(planned, 1, lesson)
    else
      read = read + 1
    end
  end
  return planned, read
end

---Makes a lesson's conversation pending.
---@param project Project
---@param lesson Lesson
---@param again boolean?
function lessons.queue(project, lesson, again)
  local bookmark, entries = backlog.bookmark(project, lesson.session), {}
  if again then
    backlog.relocate(project, lesson.session, bookmark, { next = 0, count = 0 })
  end
  each_entry(lesson.path, function(entry)
    table.insert(entries, entry)
    if #entries == ENTRIES_AT_ONCE then
      backlog.add(project, lesson.session, entries, true)
      entries = {}
    end
  end)
  backlog.add(project, lesson.session, entries, true)
end

return lessons
