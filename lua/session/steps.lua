-- What a conversation's calls came to, whichever host logged them.
local pairing = require("hosts.pairing")
local redact = require("redact")
local showing = require("session.showing")
local tables = require("base.tables")

---@class WorkedCommand
---@field command string redacted
---@field folder? string where it ran, if the call named another place than the project's root
---@field position integer of the message with its latest success
---@field has_failed_before boolean that, or another command since the last success

local steps = {}

---The commands whose latest run succeeded, but for those that policies/showing.lua takes for
---looking at files or writing them.
---@param project Project
---@param messages Message[]
---@param by_request? boolean as for `redact.or_fail`
---@return WorkedCommand[] commands each once, the latest last
function steps.worked(project, messages, by_request)
  ---@param said string
  ---@return string
  local function redacted(said)
    return redact.or_fail(project, said, by_request)
  end
  local runs, latest, has_failed = {}, {}, false
  for position, message in ipairs(pairing.all(messages)) do
    for _, result in ipairs(message.results or {}) do
      local has_ended = result.outcome == "ok" or result.outcome == "failed"
      local has_run = has_ended and result.call and result.call.command
      local call = has_run and showing.call(project, result.call, redacted)
      if call and showing.decide(project, { step = "call", call = call }).is_work then
        local key = (call.folder or "") .. "\0" .. call.command
        local run = { command = call.command, folder = call.folder, position = position }
        run.has_failed_before = has_failed or (latest[key] or {}).has_failed_before == true
        has_failed = result.outcome == "failed"
        latest[key] = not has_failed and run or nil
        table.insert(runs, { key = key, run = run })
      end
    end
  end
  return tables.filter_map(runs, function(ran)
    return latest[ran.key] == ran.run and ran.run or nil
  end)
end

return steps
