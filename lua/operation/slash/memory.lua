-- /memory and /context-update.
local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")
local overview = require("memory.overview")
local redact = require("redact")
local schedule = require("memory.schedule")
local text = require("base.text")

local USAGE = "Usage: /memory [status | show | update | log | restore <n> | add <text> | "
  .. "forget <id> | review | accept [<n>] | reject [<n>]]"
local CHANGES_SHOWN = 20
local STORES_TEXT = { add = true, accept = true, restore = true }
local ADVICE = {
  held = " Nothing of that reply is stored until /memory review and /memory accept.",
  failed = " The conversation is still pending. See %s.",
}

---@async
---@param session Session
---@param input string
---@return string
local function update(session, input)
  if input ~= "" then
    failure.usage("Usage: /context-update, or /memory update")
  end
  local result = schedule.consolidate(session, "request")
  local said = overview.OUTCOMES[result.outcome]:gsub("^%l", string.upper)
    .. (result.detail ~= "" and ": " .. result.detail:gsub("%.$", "") or "")
    .. "."
    .. (ADVICE[result.outcome] or ""):format(errors.path(session:project()))
  failure.check(result.outcome ~= "failed" and result.outcome ~= "skipped", said)
  return said .. redact.caveat(session:project())
end

---@param name string of an action
---@param takes? "required"|"optional" whether it takes input
---@return SlashCommand
local function action(name, takes)
  return function(session, input)
    if (input == "" and takes == "required") or (input ~= "" and not takes) then
      failure.usage(USAGE)
    end
    local call = { input = input, session = session.id, limit = CHANGES_SHOWN }
    local outcome = job.run("memory.actions", name, session:project(), call)
    local said = text.printable(outcome.text)
    failure.check(not outcome.failed, said)
    if STORES_TEXT[name] then
      return said .. redact.caveat(session:project())
    end
    return said
  end
end

return {
  ["context-update"] = update,
  ["memory update"] = update,
  ["memory"] = action("status"),
  ["memory status"] = action("status"),
  ["memory show"] = action("show"),
  ["memory log"] = action("log"),
  ["memory restore"] = action("restore", "required"),
  ["memory add"] = action("add", "required"),
  ["memory forget"] = action("forget", "required"),
  ["memory review"] = action("review"),
  ["memory accept"] = action("accept", "optional"),
  ["memory reject"] = action("reject", "optional"),
}
