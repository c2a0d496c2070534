local errors = require("project.errors")
local failure = require("base.failure")
local job = require("base.job")
local pass = require("skills.pass")
local redact = require("redact")

local USAGE =
  "Usage: /autolearn, /autolearn list, /autolearn approve <name> or /autolearn reject <name>"

---@async
---@param session Session
---@param input string
---@return string
local function learn_now(session, input)
  if input ~= "" then
    failure.usage(USAGE)
  end
  local result = pass.run(session, true)
  local lines = { pass.describe(result), result.path }
  if result.outcome == "failed" then
    failure.raise("%s\nSee %s", lines[1], errors.path(session:project()))
  elseif result.outcome == "candidate" then
    lines[3] = ("Read it, then run `/autolearn approve %s` or `/autolearn reject %s`."):format(
      result.name,
      result.name
    )
  end
  return table.concat(lines, "\n") .. redact.caveat(session:project())
end

---@param action "approve"|"reject"
---@return SlashCommand
local function decision(action)
  ---@async
  return function(session, name)
    if name == "" then
      failure.usage(USAGE)
    end
    local project = session:project()
    local said = job.run("skills.commands", action, project, name)
    return action == "approve" and said .. redact.caveat(project) or said
  end
end

---@type table<string, SlashCommand>
return {
  autolearn = learn_now,
  ---@async
  ["autolearn list"] = function(session, input)
    if input ~= "" then
      failure.usage(USAGE)
    end
    return (job.run("skills.commands", "candidates", session:project(), "/autolearn"))
  end,
  ["autolearn approve"] = decision("approve"),
  ["autolearn reject"] = decision("reject"),
}
