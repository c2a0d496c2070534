-- The one model call of a handoff.
local job = require("base.job")
local model = require("model")
local redact = require("redact")
local render = require("session.render")
local tables = require("base.tables")
local tags = require("handoff.tags")
local text = require("base.text")
local window = require("model.window")

local summary = {}

local DEADLINE_MS = 180000
local MAX_FILE_INDEX_CHARS = 20000
local CONVERSATION_SHARE = 0.85 -- of what a small window holds

---@param whole string
---@param max_chars integer
---@return string
local function first_lines(whole, max_chars)
  local kept = text.head(whole, max_chars)
  return #kept < #whole and (kept:match("^.*\n") or "") .. render.CUT or whole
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
  local project, material = draft.project, draft.material
  local memory = redact.text(project, job.run("memory", "read", project).text)
  return {
    memory = first_lines(text.trim(memory), project.settings.maxMemoryChars),
    conversation = render.shorten_to_tokens(draft:older(), project.settings.handoffTargetTokens),
    read_files = first_lines(material.read_files, MAX_FILE_INDEX_CHARS),
    modified_files = first_lines(material.modified_files, MAX_FILE_INDEX_CHARS),
  }
end

---The new session is given the memory anyway, so the conversation comes first.
---@param whole SummaryMaterial
---@param spare integer tokens
---@return SummaryMaterial
local function cut_to(whole, spare)
  local for_conversation =
    math.min(text.tokens(whole.conversation), math.floor(spare * CONVERSATION_SHARE))
  local wants = tables.map({ whole.memory, whole.read_files, whole.modified_files }, text.tokens)
  local for_memory, for_read, for_modified =
    table.unpack(window.share(spare - for_conversation, wants))
  for_conversation = spare - for_memory - for_read - for_modified
  return {
    memory = render.lines_within(whole.memory, for_memory),
    conversation = render.shorten_to_tokens(whole.conversation, for_conversation),
    read_files = render.lines_within(whole.read_files, for_read),
    modified_files = render.lines_within(whole.modified_files, for_modified),
  }
end

---@param wording SummaryPromptAnswer
---@param whole SummaryMaterial
---@param spare integer? tokens; nil for all of the material
---@return Prompt
local function compose(wording, whole, spare)
  local shown, parts = spare and cut_to(whole, spare) or whole, {}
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

---Throws if the model fails or says nothing, or its window is too small.
---@async
---@param draft Draft
---@param route Route
---@return string
function summary.write(draft, route)
  local project, whole = draft.project, gather(draft)
  route = model.with_limits(draft.session, route)
  local room = window.room(route, window.cap(project.settings, route), draft.prompt.tokens)
  local spare = window.spare(room, function(tokens)
    return compose(draft.prompt, whole, tokens)
  end)
  local asked = compose(draft.prompt, whole, spare)
  local reply = model.complete(project, {
    session = draft.session,
    purpose = "handoff",
    route = route,
    system = asked.system,
    prompt = asked.prompt,
    thinking = project.settings.handoffSummaryThinking,
    retry_if_cut = true,
    deadline_ms = DEADLINE_MS,
  })
  return convert_headings(text.trim((redact.text(project, text.clean(reply)))), draft.prompt)
end

return summary
