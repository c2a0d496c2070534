-- Tells the person of a script that has failed. Nothing else would: the layer below answers for it.
local clock = require("base.clock")
local faults = require("script.faults")
local hook_warnings = require("hosts.hooks.warnings")
local inventory = require("policy.inventory")
local layers = require("script.layers")
local text = require("base.text")

local broken_scripts = {}

local WARNING = "A Watchkeep script failed, and is passed over: %s. Run `watchkeep doctor`."
local PROBLEM_CHARS = 300

---@type table<Session, { looked_at: string?, told: table<string, true> }>
local records = setmetatable({}, { __mode = "k" })

---Once for each script in a session. While none has failed anew, this reads nothing.
---@async
---@param session Session
---@param call HookCall
---@param reply Reply
function broken_scripts.warn(session, call, reply)
  records[session] = records[session] or { told = {} }
  local record, newest = records[session], faults.newest_mark()
  local can_warn = hook_warnings.is_shown(call.event, session.subagent)
  if record.looked_at == newest or not can_warn or clock.monotonic() >= reply.deadline then
    return
  end
  local project = session:project()
  for _, script in ipairs(inventory.overrides(project)) do
    if script.problem and not record.told[script.file] then
      local problem = text.printable_line(layers.shown(project, script.problem))
      reply:add("warning", WARNING:format(text.ellipsize(problem, PROBLEM_CHARS)))
      record.told[script.file] = true
    end
  end
  record.looked_at = newest
end

return broken_scripts
