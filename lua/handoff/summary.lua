-- The one model call of a handoff.
local failure = require("base.failure")
local gist_text = require("handoff.gist_text")
local job = require("base.job")
local model = require("model")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local tags = require("handoff.tags")
local text = require("base.text")
local tuning = require("policy.tuning")
local window = require("model.window")

local summary = {}

local QUOTED_CHARS = 80

---@param project Project
---@param whole string
---@param max_chars integer
---@return string
local function first_lines(project, whole, max_chars)
  local kept = text.head(whole, max_chars)
  if kept == whole then
    return whole
  end
  return (kept:match("^.*\n") or "") .. tuning.marks(project).cut
end

---@param paths string[]
---@return string
local function listed(paths)
  local lines = tables.filter_map(paths, text.escape)
  table.sort(lines)
  return table.concat(lines, "\n")
end

---@class SummaryMaterial
---@field memory string
---@field conversation string
---@field read_files string
---@field modified_files string

---@async
---@param draft Draft
---@return SummaryMaterial
local function gather(draft)
  local project, gist = draft.project, draft.material.gist
  local settings, list_chars = project.settings, tuning.handoff(project).file_list_chars
  local memory = redact.text(project, job.run("memory.scopes", "read", project).text)
  return {
    memory = first_lines(project, text.trim(memory), settings.maxMemoryChars),
    conversation = render.shorten_to_tokens(project, draft:older(), settings.handoffTargetTokens),
    read_files = first_lines(project, listed(gist.read), list_chars),
    modified_files = first_lines(project, listed(gist.changed), list_chars),
  }
end

---The new session is given the memory anyway, so the conversation comes first.
---@param project Project
---@param whole SummaryMaterial
---@param spare integer tokens
---@return SummaryMaterial
local function cut_to(project, whole, spare)
  local share = math.floor(spare * tuning.handoff(project).conversation_share)
  local for_conversation = math.min(text.tokens(whole.conversation), share)
  local wants =
    tables.filter_map({ whole.memory, whole.read_files, whole.modified_files }, text.tokens)
  local for_memory, for_read, for_modified =
    table.unpack(window.share(spare - for_conversation, wants))
  for_conversation = spare - for_memory - for_read - for_modified
  return {
    memory = render.lines_within(project, whole.memory, for_memory),
    conversation = render.shorten_to_tokens(project, whole.conversation, for_conversation),
    read_files = render.lines_within(project, whole.read_files, for_read),
    modified_files = render.lines_within(project, whole.modified_files, for_modified),
  }
end

---@param draft Draft
---@param whole SummaryMaterial
---@param spare integer? tokens; nil for all of the material
---@return Prompt
local function compose(draft, whole, spare)
  local project, wording = draft.project, draft.prompt
  local shown, parts = spare and cut_to(project, whole, spare) or whole, {}
  ---@param name string
  ---@param carried string
  local function add(name, carried)
    if carried ~= "" then
      table.insert(parts, tags.wrap(name, carried))
    end
  end
  add("project-memory", render.escape_headings(shown.memory, render.HEADINGS))
  add("conversation", shown.conversation)
  add("read-files", shown.read_files)
  add("modified-files", shown.modified_files)
  local preface = draft.material.gist.words.summary_focus
  tables.extend(parts, gist_text.user_messages(preface, { draft.focus }, render.HEADINGS))
  table.insert(parts, wording.request)
  return { system = wording.system, prompt = table.concat(parts, "\n\n") }
end

---A model that is asked in one language may still give the headings in another.
---@param said string
---@param prompt SummaryPromptAnswer
---@return string
local function convert_headings(said, prompt)
  local counterparts = {}
  for _, headings in ipairs(prompt.other_headings) do
    for position, heading in ipairs(headings) do
      counterparts[heading] = prompt.headings[position]
    end
  end
  local open_fence
  return (
    said:gsub("[^\n]+", function(line)
      local fence = line:match("^%s*(```+)[^`]*$") or line:match("^%s*(~~~+)")
      if not open_fence then
        open_fence = fence
        return counterparts[line:match("^.*%S")]
      elseif fence and text.starts_with(fence, open_fence) then
        open_fence = nil
      end
      return nil
    end)
  )
end

---@param line string
---@return string name without the marks, number and case that a model may give a heading
local function bare_heading(line)
  local name = line:gsub("：", ":"):match("^[%s#*_%d.]*([^:*]*)")
  return text.trim(name or ""):lower()
end

---A script may word a request of its own, and still pass on the headings of the layer below.
---@param said string
---@param prompt SummaryPromptAnswer
---@return boolean is_summary it has one of the headings that were asked for, if any were
local function is_summary(said, prompt)
  local asked = tables.filter(prompt.headings, function(heading)
    return (prompt.system .. prompt.request):find(heading, 1, true) ~= nil
  end)
  if #asked == 0 then
    return true
  end
  for _, headings in ipairs(prompt.other_headings) do
    tables.extend(asked, headings)
  end
  local names = tables.set(tables.filter_map(asked, bare_heading))
  for _, line in ipairs(text.lines(said)) do
    if names[bare_heading(line)] then
      return true
    end
  end
  return false
end

---Throws if the model fails or writes no summary, or its window is too small.
---@async
---@param draft Draft
---@param route Route
---@return string
function summary.write(draft, route)
  local project, whole = draft.project, gather(draft)
  route = model.with_limits(draft.session, route)
  local room = window.room(project, route, nil, draft.prompt.tokens)
  local spare = window.spare(room, function(tokens)
    return compose(draft, whole, tokens)
  end)
  local asked = compose(draft, whole, spare)
  local reply = model.complete(project, {
    session = draft.session,
    purpose = "handoff",
    route = route,
    system = asked.system,
    prompt = asked.prompt,
    thinking = project.settings.handoffSummaryThinking,
    retry_if_cut = true,
    deadline_ms = tuning.handoff(project).deadline_ms,
  })
  local said = text.trim((redact.text(project, text.clean(reply))))
  if not is_summary(said, draft.prompt) then
    local start = text.quote(text.ellipsize(text.collapse(said), QUOTED_CHARS))
    failure.raise("the model's reply has none of a summary's headings: %s", start)
  end
  return convert_headings(said, draft.prompt)
end

return summary
