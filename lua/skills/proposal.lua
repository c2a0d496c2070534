-- Reads a model's reply in a skills pass: a skill that it proposes, or what it asks to read.
local json = require("base.json")
local json_reply = require("model.json_reply")

---As the model wrote it: nothing in it is checked or redacted yet.
---@class Proposal: Skill
---@field evidence string[]
---@field reason string
---@field candidate boolean

local proposals = {}

---@param value any
---@param name string
---@return string[]
local function ids_in(value, name)
  if value ~= nil and not json.is_list(value) then
    json_reply.wrong_shape("%s is not a list", name)
  end
  return json_reply.strings_in(value or {})
end

---Throws a failure that names the cause if the reply cannot be used.
---@param written string
---@return Proposal? proposal
---@return { sessions: string[], skills: string[] }? wanted what it asks to read
function proposals.read(written)
  local object = json_reply.object_in(written, { "skill", "need_sessions", "need_skills" })
  local skill = object.skill
  if skill == nil then
    local sessions = ids_in(object.need_sessions, "need_sessions")
    local skills = ids_in(object.need_skills, "need_skills")
    return nil, (sessions[1] or skills[1]) and { sessions = sessions, skills = skills }
  end
  for _, key in ipairs({ "name", "description", "body" }) do
    if type(skill) ~= "table" or type(skill[key]) ~= "string" then
      json_reply.wrong_shape("skill.%s is not a string", key)
    end
  end
  return {
    name = skill.name,
    description = skill.description,
    body = skill.body,
    evidence = ids_in(skill.evidence, "skill.evidence"),
    reason = type(skill.reason) == "string" and skill.reason or "",
    candidate = skill.candidate == true or skill.candidate == "true",
  }
end

return proposals
