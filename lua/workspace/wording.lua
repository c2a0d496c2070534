-- Has a script word a notice or the reason for a hold.
local log = require("base.log")
local names = require("workspace.names")
local policy = require("policy")
local tables = require("base.tables")
local text = require("base.text")

local wording = {}

local MAX_SUMMARY_CHARS = 120 -- one line in the host's display; no model sees it

---The shipped script answers in place of one that undoes the escapes of a name.
---@async
---@param project Project
---@param script "notice"|"guard"
---@param facts NoticeFacts|GuardFacts
---@param named { path: string }[] the escaped names among the facts
---@return any answer
function wording.ask(project, script, facts, named)
  local answer, origin = policy.decide(project, script, facts)
  if origin.layer ~= "builtin" and names.are_unescaped(answer.text or "", named) then
    log.rarely("unescaped", 600000, "%s unescapes a name: using the shipped wording", origin.file)
    return policy.ask_shipped(script, tables.merge(facts, { settings = project.settings }))
  end
  return answer
end

---@param summary string? the script's own
---@param worded string whose first line serves otherwise
---@return string
function wording.summary(summary, worded)
  local line = text.collapse(summary or worded:match("[^\n]+") or "")
  return text.ellipsize(text.valid(line), MAX_SUMMARY_CHARS)
end

return wording
