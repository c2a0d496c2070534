-- What is carried on from a conversation with no model's help: the user's own words, the open
-- to-dos and the changed files, all redacted. It blocks, so a serving engine runs it in a job.
local conversation = require("session.conversation")
local filepath = require("base.filepath")
local fs = require("base.fs")
local hosts = require("hosts")
local lineage = require("handoff.lineage")
local listing = require("workspace.record.listing")
local material = require("handoff.material")
local redact = require("redact")
local tables = require("base.tables")
local text = require("base.text")
local todos = require("hosts.todos")
local user_messages = require("handoff.user_messages")

---@class Gist
---@field said string[] oldest first, with what earlier handoffs passed down
---@field left_out? integer how many more there were
---@field todos Todo[] the open ones
---@field changed string[] paths, the latest change first
---@field language string

---Whose conversation it is.
---@class GistSource
---@field id string the session's
---@field host string its name
---@field cwd string

local gist = {}

---@param list string[]
---@return string[] distinct each at its first place
local function without_repeats(list)
  local seen = {}
  return tables.filter(list, function(item)
    local is_new = not seen[item]
    seen[item] = true
    return is_new
  end)
end

---The change record also knows what commands wrote, and the calls what was written before
---Watchkeep was there.
---@param project Project
---@param source GistSource
---@param named string[] by calls that write, oldest first
---@return string[]
local function changed_files(project, source, named)
  local root, paths = fs.real_path(project.root), {}
  for _, change in ipairs(listing(root)) do
    if change.session == source.id then
      table.insert(paths, change.path)
    end
  end
  local cwd = filepath.with_slashes(source.cwd)
  for position = #named, 1, -1 do
    local path = filepath.resolve(cwd, filepath.with_slashes(named[position]))
    table.insert(paths, filepath.normalise(path))
  end
  return without_repeats(tables.filter_map(paths, function(path)
    return filepath.within(path, root) or filepath.within(path, project.root) or path
  end))
end

---@param project Project
---@param source GistSource
---@param next_entry fun(): { message: Message?, inner_calls: ToolCall[]? }?
---@return Gist
function gist.gather(project, source, next_entry)
  ---@param said string
  ---@return string
  local function clean(said)
    return (redact.text(project, text.trim(said)))
  end
  local read_todos, said, list, named = hosts.named(source.host).todos, {}, {}, {}
  for entry in next_entry do
    local message = entry.message
    for _, call in ipairs(message and message.calls or entry.inner_calls or {}) do
      if call.kind == "write" then
        tables.extend(named, call.paths)
      end
    end
    if message and message.role == "user" and not text.is_blank(message.text) then
      table.insert(said, message.text)
    elseif message and message.role == "handoff" then
      tables.extend(said, lineage.user_messages(message))
    elseif message and message.answers then
      tables.extend(said, message.answers)
    elseif message and read_todos then
      list = read_todos(list, message)
    end
  end
  said = tables.filter_map(said, clean)
  return {
    said = said,
    todos = tables.filter_map(todos.open(list), function(todo)
      local details = todo.details and clean(todo.details)
      return { text = clean(todo.text), details = details, status = todo.status, id = todo.id }
    end),
    changed = tables.filter_map(changed_files(project, source, named), clean),
    language = material.choose_language(project, said),
  }
end

---Choosing among long messages is slow, so only the last choice is left for the hook that waits.
---@param project Project
---@param source GistSource
---@param pages UndecodedPage[]
---@return Gist
function gist.of_pages(project, source, pages)
  local entries, position = conversation.decode(pages), 0
  local found = gist.gather(project, source, function()
    position = position + 1
    return entries[position]
  end)
  found.said, found.left_out = user_messages.within(project, found.said, math.maxinteger, 0)
  return found
end

return gist
