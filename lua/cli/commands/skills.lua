local commands = require("skills.commands")
local tables = require("base.tables")

---@param call Call
---@return Outcome
local function list(call)
  local skills_text, skills = commands.skills(call.project)
  local candidates_text, candidates = commands.candidates(call.project, "watchkeep skills")
  return { text = skills_text .. "\n\n" .. candidates_text, data = tables.merge(skills, candidates) }
end

---@param name "approve"|"reject"
---@param summary string
---@return Command
local function decision(name, summary)
  return {
    name = name,
    summary = summary,
    words = "NAME",
    json = {},
    run = function(call)
      local text, data = commands[name](call.project, call.words[1])
      return { text = text, data = data }
    end,
  }
end

local NOTHING = { skills = {}, candidates = {} }

---@type Command
return {
  summary = "List learned skills, and review candidates",
  json = NOTHING,
  run = list,
  subcommands = {
    { name = "list", summary = "List the skills and the candidates", json = NOTHING, run = list },
    decision("approve", "Check a candidate once more, and make it a skill"),
    decision("reject", "Delete a candidate"),
  },
}
