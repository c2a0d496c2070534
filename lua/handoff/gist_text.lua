-- Words a gist within a number of characters. Nothing is reworded, and what does not fit is counted.
local excerpt = require("handoff.excerpt")
local lists = require("handoff.lists")
local render = require("session.render")
local tables = require("base.tables")
local tags = require("handoff.tags")
local text = require("base.text")
local tuning = require("policy.tuning")
local user_messages = require("handoff.user_messages")

---@class ListSection
---@field tag string
---@field preface string
---@field items string[] escaped, the most wanted first

local gist_text = {}

local SEPARATOR = render.SEPARATOR

---@param sections string[]
---@return integer chars with a separator before each
local function size_of(sections)
  return text.length(table.concat(sections)) + #sections * #SEPARATOR
end

---@param words CarryOverAnswer
---@param preface string
---@param left_out integer
---@return string
local function introduce(words, preface, left_out)
  if left_out == 0 then
    return preface
  end
  return preface .. " " .. tuning.fill(words.left_out, { count = left_out })
end

---@param list ListSection
---@return string[] parts its introduction and itself, or nothing
local function whole_list(list)
  if #list.items == 0 then
    return {}
  end
  return { list.preface, tags.wrap(list.tag, table.concat(list.items, "\n")) }
end

---@param words CarryOverAnswer
---@param list ListSection
---@param room integer
---@return string[] parts its introduction and itself, or nothing
local function list_within(words, list, room)
  if size_of(whole_list(list)) <= room then
    return whole_list(list)
  end
  local empty = { introduce(words, list.preface, #list.items), tags.wrap(list.tag, "") }
  local kept = {}
  room = room - size_of(empty)
  for _, item in ipairs(list.items) do
    if text.length(item) < room then
      table.insert(kept, item)
      room = room - text.length(item) - 1
    end
  end
  local preface = introduce(words, list.preface, #list.items - #kept)
  return whole_list({ tag = list.tag, preface = preface, items = kept })
end

---@param project Project
---@param goal Goal?
---@param max_chars integer
---@return Goal? goal with only the ends of a longer objective
local function shortened(project, goal, max_chars)
  if not goal or text.length(goal.objective) <= max_chars then
    return goal
  end
  return tables.merge(goal, { objective = excerpt.of(project, goal.objective, max_chars, true) })
end

---@param project Project
---@param gist Gist
---@param room integer chars that they are sure of together
---@param reserved string[] headings
---@return ListSection[] sections the most wanted first
local function sections_of(project, gist, room, reserved)
  local words, limits = gist.words, tuning.handoff(project)
  local goal = shortened(project, gist.goal, math.floor(room * limits.goal_share))
  local commands = tables.filter_map(gist.commands, function(command)
    return text.ellipsize(command, limits.call_chars)
  end)
  local sections = {
    { tag = "session-goal", preface = words.before_goal, items = lists.of_goal(goal) },
    { tag = "open-todos", preface = words.before_todos, items = lists.of_todos(gist.todos) },
    {
      tag = "worked-commands",
      preface = words.before_commands,
      items = lists.of_commands(commands),
    },
    {
      tag = "modified-files",
      preface = words.before_files,
      items = tables.filter_map(gist.changed, text.quote),
    },
  }
  for _, list in ipairs(sections) do
    list.items = tables.filter_map(list.items, function(item)
      return tags.inert(item, reserved)
    end)
  end
  return sections
end

---Each may take all of the room but what those after it are sure of: half of it, in equal parts.
---@param words CarryOverAnswer
---@param sections ListSection[]
---@param room integer
---@return string[] parts
local function lists_within(words, sections, room)
  local sure, promised, parts = {}, 0, {}
  for number, list in ipairs(sections) do
    sure[number] = math.min(size_of(whole_list(list)), room // 2 // (#sections - 1))
    promised = promised + sure[number]
  end
  for number, list in ipairs(sections) do
    promised = promised - sure[number]
    tables.extend(parts, list_within(words, list, room - size_of(parts) - promised))
  end
  return parts
end

---The goal, the to-dos, the commands and the changed files.
---@param project Project
---@param gist Gist
---@param room integer chars, with a separator before each part
---@param reserved string[] headings
---@return string[] parts
function gist_text.lists(project, gist, room, reserved)
  return lists_within(gist.words, sections_of(project, gist, room, reserved), room)
end

---@param preface string?
---@param carried string[] the user's own words
---@param reserved string[] headings
---@return string[] parts
function gist_text.user_messages(preface, carried, reserved)
  local parts = { carried[1] and preface }
  for _, said in ipairs(carried) do
    table.insert(parts, tags.wrap("user-message", render.escape_headings(said, reserved)))
  end
  return parts
end

---@param project Project
---@param gist Gist
---@param room integer
---@param reserved string[]
---@return string[] parts
local function said_within(project, gist, room, reserved)
  local words, dropped = gist.words, gist.left_out or 0
  room = room - size_of({ introduce(words, words.before_user_messages, dropped + #gist.said) })
  local inert = tables.filter_map(gist.said, function(message)
    return { text = tags.inert(message.text, reserved), block = message.block }
  end)
  local frame_chars = size_of({ tags.wrap("user-message", "") })
  local carried, left_out =
    user_messages.choose(user_messages.rank(project, inert, room, frame_chars))
  local preface = introduce(words, words.before_user_messages, dropped + left_out)
  return gist_text.user_messages(preface, carried, reserved)
end

---All of a gist, for a text that has no summary. The lists are sure of their share, and then get
---what the user's words have left over.
---@param project Project
---@param gist Gist
---@param room integer chars, with a separator before each part
---@param reserved string[] headings
---@return string[] parts
function gist_text.whole(project, gist, room, reserved)
  local share = math.floor(room * 2 * tuning.handoff(project).list_share)
  local sections = sections_of(project, gist, share, reserved)
  local wanted = size_of(lists_within(gist.words, sections, room))
  local said = said_within(project, gist, room - math.min(wanted, share), reserved)
  return tables.joined(said, lists_within(gist.words, sections, room - size_of(said)))
end

---What a session is told after its host has compacted it.
---@param project Project
---@param gist Gist
---@param max_chars integer
---@return string text empty if nothing is carried
function gist_text.after_compaction(project, gist, max_chars)
  local start = gist.words.after_compaction
  local parts = gist_text.whole(project, gist, max_chars - text.length(start), render.HEADINGS)
  if #parts == 0 then
    return ""
  end
  return start .. SEPARATOR .. table.concat(parts, SEPARATOR)
end

---How a new session's first message ends.
---@param gist Gist
---@param frame HandoffPromptAnswer
---@param open { focus: string?, question: string? }
---@param reserved string[] headings
---@return string[] parts
function gist_text.closing(gist, frame, open, reserved)
  local parts = gist_text.user_messages(gist.words.before_focus, { open.focus }, reserved)
  if open.question then
    local question = render.escape_headings(open.question, reserved)
    tables.extend(parts, { frame.question_heading, tags.wrap("pending-question", question) })
  end
  table.insert(parts, frame.ending)
  return parts
end

return gist_text
