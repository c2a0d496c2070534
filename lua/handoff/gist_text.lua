-- Words a gist within a number of characters. Nothing is reworded, and what does not fit is counted.
local policy = require("policy")
local render = require("session.render")
local tables = require("base.tables")
local tags = require("handoff.tags")
local text = require("base.text")
local tuning = require("policy.tuning")
local user_messages = require("handoff.user_messages")

local gist_text = {}

local SEPARATOR = render.SEPARATOR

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

---@param words CarryOverAnswer
---@param preface string
---@param tag string
---@param lines string[] the most wanted first
---@param room integer
---@return string? section
local function list_section(words, preface, tag, lines, room)
  room = room - text.length(introduce(words, preface, #lines) .. SEPARATOR .. tags.wrap(tag, ""))
  local kept = {}
  for _, line in ipairs(lines) do
    local inert = tags.escape(render.escape_headings(line, render.HEADINGS))
    if text.length(inert) < room then
      table.insert(kept, inert)
      room = room - text.length(inert) - 1
    end
  end
  if #lines == 0 or room < 0 then
    return nil
  end
  return introduce(words, preface, #lines - #kept)
    .. SEPARATOR
    .. tags.wrap(tag, table.concat(kept, "\n"))
end

---@param todo Todo
---@return string
local function todo_line(todo)
  local line = ("[%s] %s%s"):format(todo.status, todo.id and "#" .. todo.id .. " " or "", todo.text)
  if todo.details and todo.details ~= "" and todo.details ~= todo.text then
    line = line .. "\n" .. todo.details
  end
  return "- " .. line:gsub("\n", "\n  ")
end

---@param project Project
---@param words CarryOverAnswer
---@param gist Gist
---@param room integer
---@return string? section
local function said_section(project, words, gist, room)
  local said, dropped = gist.said, gist.left_out or 0
  room = room - text.length(introduce(words, words.before_user_messages, dropped + #said))
  local frame_chars = text.length(SEPARATOR .. tags.wrap("user-message", ""))
  local inert = tables.filter_map(said, function(message)
    return tags.escape(render.escape_headings(message, render.HEADINGS))
  end)
  local carried, left_out = user_messages.within(project, inert, room, frame_chars)
  if #carried == 0 then
    return nil
  end
  local parts = { introduce(words, words.before_user_messages, dropped + left_out) }
  for _, message in ipairs(carried) do
    table.insert(parts, tags.wrap("user-message", message))
  end
  return table.concat(parts, SEPARATOR)
end

---@param project Project
---@param gist Gist
---@return CarryOverAnswer
function gist_text.wording(project, gist)
  return (policy.decide(project, "prompts/carry_over", { language = gist.language }))
end

---@param project Project
---@param gist Gist
---@param words CarryOverAnswer
---@param room integer chars, with a separator before each section
---@return string[] sections
function gist_text.sections(project, gist, words, room)
  ---@param section string?
  ---@return integer
  local function size(section)
    return section and text.length(section) + #SEPARATOR or 0
  end
  ---@param most integer
  ---@return string?
  local function todos_within(most)
    local lines = tables.filter_map(gist.todos, todo_line)
    return list_section(words, words.before_todos, "open-todos", lines, most - #SEPARATOR)
  end
  ---@param most integer
  ---@return string?
  local function files_within(most)
    local lines = tables.filter_map(gist.changed, text.quote)
    return list_section(words, words.before_files, "modified-files", lines, most - #SEPARATOR)
  end
  -- Each list is sure of its share. Then both get what the user's words have left over.
  local share = math.floor(room * tuning.handoff(project).list_share)
  local for_files = size(files_within(share))
  local for_said = room - size(todos_within(share)) - for_files
  local said = said_section(project, words, gist, for_said - #SEPARATOR)
  local todos = todos_within(room - size(said) - for_files)
  local files = files_within(room - size(said) - size(todos))
  return tables.filter({ said or "", todos or "", files or "" }, function(section)
    return section ~= ""
  end)
end

---What a session is told after its host has compacted it.
---@param project Project
---@param gist Gist
---@param max_chars integer
---@return string text empty if nothing is carried
function gist_text.after_compaction(project, gist, max_chars)
  local words = gist_text.wording(project, gist)
  local room = max_chars - text.length(words.after_compaction)
  local sections = gist_text.sections(project, gist, words, room)
  if #sections == 0 then
    return ""
  end
  return words.after_compaction .. SEPARATOR .. table.concat(sections, SEPARATOR)
end

return gist_text
