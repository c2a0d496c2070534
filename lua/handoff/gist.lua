-- What is carried on from a conversation with no model's help, all redacted: the user's own words,
-- the goal, the open to-dos, the commands that worked and the changed files. It blocks, so a
-- serving engine runs it in a job.
local conversation = require("session.conversation")
local filepath = require("base.filepath")
local fs = require("base.fs")
local listing = require("workspace.record.listing")
local policy = require("policy")
local redact = require("redact")
local steps = require("session.steps")
local tables = require("base.tables")
local take_notes = require("handoff.notes")
local text = require("base.text")
local todos = require("hosts.todos")
local tuning = require("policy.tuning")
local user_messages = require("handoff.user_messages")

---@class Gist: Lists
---@field said UserMessage[] oldest first, with their answers and what earlier handoffs passed down
---@field left_out? integer how many more there were
---@field changed string[] paths, the latest change first
---@field read string[] paths of the files that were only read, sorted
---@field language string
---@field words CarryOverAnswer in that language
---@field unanswered? string the assistant's last message, if the user has not spoken since
---@field in_a_row integer automatic handoffs that led here with no word from the user since
---@field stopped_goal? "paused"|"blocked" unless it is an earlier session's, and the user has moved on
---@field is_goal_last boolean the user has not spoken since the goal last changed

---Whose conversation it is.
---@class GistSource
---@field id string the session's
---@field host string its name
---@field cwd? string none if the session has moved, so that older paths mean another folder
---@field by_request boolean as for `redact.or_fail`

local gist = {}

local UNHINDERED = tables.set({ "active", "complete" })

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
  for position = #named, 1, -1 do
    local path = filepath.with_slashes(named[position])
    if source.cwd then
      path = filepath.normalise(filepath.resolve(filepath.with_slashes(source.cwd), path))
    end
    table.insert(paths, path)
  end
  return without_repeats(tables.filter_map(paths, function(path)
    return filepath.within(path, root) or filepath.within(path, project.root) or path
  end))
end

---@param project Project
---@param typed string[] what the person wrote in this session
---@param previous string? the language of the handoff that began it
---@return string
local function choose_language(project, typed, previous)
  if project.settings.handoffLanguage ~= "auto" then
    return project.settings.handoffLanguage
  end
  return policy.decide(project, "language", {
    messages = tables.filter_map(typed, function(said)
      return text.head(said, tuning.handoff(project).language_sample_chars)
    end),
    previous = previous,
  }).language
end

---@param project Project
---@param notes Notes
---@param clean fun(said: string): string
---@return { said: UserMessage[], language: string, words: CarryOverAnswer }
local function talk_in(project, notes, clean)
  local said, typed = {}, {}
  for position, noted in ipairs(notes.said) do
    said[position] = { text = clean(noted.text), block = noted.block }
    if not noted.is_passed_down then
      table.insert(typed, said[position].text)
    end
  end
  local language = choose_language(project, typed, notes.previous_language)
  local words = tables.merge(
    policy.ask_shipped("prompts/carry_over", { language = language }),
    (policy.decide(project, "prompts/carry_over", { language = language }))
  )
  for position, noted in ipairs(notes.said) do
    if noted.question then
      local parts = { question = clean(noted.question), answer = said[position].text }
      said[position].text = tuning.fill(words.answer, parts)
    end
  end
  return { said = said, language = language, words = words }
end

---@param project Project
---@param notes Notes
---@param words CarryOverAnswer
---@param clean fun(said: string): string
---@return string[] commands the session's own, the latest first, then those that it was handed
local function commands_in(project, notes, words, clean)
  local worked, commands, has_failed = steps.worked(project, notes.steps, true), {}, {}
  for position = #worked, 1, -1 do
    local command, folder = worked[position].command, worked[position].folder
    local where = folder and tuning.fill(words.in_folder, { folder = folder }) .. " " or ""
    table.insert(commands, clean(where .. command))
  end
  for _, step in ipairs(notes.steps) do
    local result = assert(step.results)[1]
    has_failed[text.trim(assert(assert(result.call).command))] = result.outcome == "failed"
  end
  for _, command in ipairs(notes.inherited.commands) do
    if not has_failed[command] then
      table.insert(commands, clean(command))
    end
  end
  return without_repeats(commands)
end

---A session's own goal and to-dos replace those that it was handed.
---@param notes Notes
---@param clean fun(said: string): string
---@return { goal: Goal?, todos: Todo[] }
local function plans_in(notes, clean)
  local inherited = notes.inherited
  local goal = notes.goal or inherited.goal
  local ended = notes.goal and "cleared" or "complete" -- that it is complete is told only once
  if goal and goal.status == ended then
    goal = nil
  end
  return {
    goal = goal and {
      objective = clean(goal.objective),
      status = goal.status,
      reason = goal.reason and clean(goal.reason),
    },
    todos = tables.filter_map(todos.open(notes.todos or inherited.todos), function(todo)
      local details = todo.details and clean(todo.details)
      return { text = clean(todo.text), details = details, status = todo.status, id = todo.id }
    end),
  }
end

---@param notes Notes
---@return string[] paths
local function only_read(notes)
  local paths = tables.set(tables.filter_map(notes.read, filepath.with_slashes))
  for _, path in ipairs(notes.written) do
    paths[filepath.with_slashes(path)] = nil
  end
  return tables.sorted_keys(paths)
end

---@param project Project
---@param source GistSource
---@param next_entry fun(): { message: Message? }?
---@return Gist
function gist.gather(project, source, next_entry)
  ---@param said string
  ---@return string
  local function clean(said)
    return redact.or_fail(project, text.trim(said), source.by_request)
  end
  local notes = take_notes(source.host, next_entry)
  local talk = talk_in(project, notes, clean)
  local found = tables.merge(talk, plans_in(notes, clean), {
    commands = commands_in(project, notes, talk.words, clean),
    changed = tables.filter_map(changed_files(project, source, notes.written), clean),
    read = tables.filter_map(only_read(notes), clean),
    unanswered = notes.unanswered and clean(notes.unanswered),
    in_a_row = notes.in_a_row,
    is_goal_last = notes.is_goal_last,
  })
  if found.goal and not UNHINDERED[found.goal.status] and (notes.goal or notes.is_goal_last) then
    found.stopped_goal = found.goal.status == "paused" and "paused" or "blocked"
  end
  return found
end

---@param project Project
---@param source GistSource
---@param entries ConversationEntry[]
---@return Gist
function gist.of_entries(project, source, entries)
  local position = 0
  return gist.gather(project, source, function()
    position = position + 1
    return entries[position]
  end)
end

---Choosing among long messages is slow, so only the last choice is left for the hook that waits.
---@param project Project
---@param source GistSource
---@param pages UndecodedPage[]
---@return Gist
function gist.of_pages(project, source, pages)
  local found = gist.of_entries(project, source, conversation.decode(pages))
  local carried, left_out = user_messages.choose(user_messages.rank(project, found.said))
  found.left_out = left_out
  found.said = tables.filter_map(carried, function(said)
    return { text = said, block = 0 }
  end)
  return found
end

---@param session Session
---@param by_request boolean
---@return GistSource
function gist.source(session, by_request)
  local host = session.client.host_name
  local cwd = not session.has_moved and session.cwd or nil
  return { id = session.id, host = host, cwd = cwd, by_request = by_request }
end

---@param project Project
---@param found Gist
---@return string? question one that the user has yet to answer
---@return PendingQuestionAnswer? verdict
function gist.pending_question(project, found)
  if not found.unanswered then
    return nil
  end
  local verdict = policy.decide(project, "pending_question", { text = found.unanswered })
  return verdict.pending and found.unanswered or nil, verdict
end

return gist
