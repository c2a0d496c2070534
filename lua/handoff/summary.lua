-- The one model call of a handoff.
local job = require("base.job")
local model = require("model")
local redact = require("redact")
local render = require("conversation.render")
local tags = require("handoff.tags")
local text = require("base.text")

local summary = {}

local DEADLINE_MS = 180000
local MAX_FILE_INDEX_CHARS = 20000

---@param whole string
---@param max_chars integer
---@return string
local function first_lines(whole, max_chars)
  local kept = text.head(whole, max_chars)
  return #kept < #whole and (kept:match("^.*\n") or "") .. render.CUT or whole
end

---@async
---@param draft Draft
---@return string
local function prompt_for(draft)
  local project, material, parts = draft.project, draft.material, {}
  ---@param name string
  ---@param carried string
  local function add(name, carried)
    parts[#parts + 1] = carried ~= "" and tags.wrap(name, carried) or nil
  end
  local memory = redact.text(project, job.run("memory", "read", project).text)
  memory = first_lines(text.trim(memory), project.settings.maxMemoryChars)
  add("project-memory", render.escape_headings(memory, render.HEADINGS))
  add("conversation", render.shorten_to_tokens(draft:older(), project.settings.handoffTargetTokens))
  add("read-files", first_lines(material.read_files, MAX_FILE_INDEX_CHARS))
  add("modified-files", first_lines(material.modified_files, MAX_FILE_INDEX_CHARS))
  parts[#parts + 1] = draft.prompt.request
  return table.concat(parts, "\n\n")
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

---Throws if the model fails or says nothing.
---@async
---@param draft Draft
---@param route Route
---@return string
function summary.write(draft, route)
  local project = draft.project
  local reply = model.complete(project, {
    purpose = "handoff",
    route = route,
    system = draft.prompt.system,
    prompt = prompt_for(draft),
    thinking = project.settings.handoffSummaryThinking,
    retry_if_cut = true,
    deadline_ms = DEADLINE_MS,
  })
  return convert_headings(text.trim((redact.text(project, text.clean(reply)))), draft.prompt)
end

return summary
