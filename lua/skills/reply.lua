-- The model's answer in a skills pass.
local failure = require("base.failure")
local framing = require("model.framing")
local json = require("base.json")
local tables = require("base.tables")

---As the model wrote it: nothing in it is checked or redacted yet.
---@class Proposal: Skill
---@field evidence string[]
---@field reason string
---@field candidate boolean

local reply = {}

---@param value any
---@param name string
---@return string[]
local function ids_in(value, name)
  if value ~= nil and not json.is_list(value) then
    failure.raise("the model's reply has the wrong shape: %s is not a list", name)
  end
  return tables.map(value or {}, function(id)
    return type(id) == "string" and id or nil
  end)
end

---Throws a failure that names the cause if the reply cannot be used.
---@param written string
---@return Proposal? proposal
---@return string[] wanted the sessions that it asks to read
function reply.parse(written)
  local object = framing.object_in(written, { "skill", "need_sessions" })
  local skill = object.skill
  if skill == nil then
    return nil, ids_in(object.need_sessions, "need_sessions")
  end
  for _, key in ipairs({ "name", "description", "body" }) do
    if type(skill) ~= "table" or type(skill[key]) ~= "string" then
      failure.raise("the model's reply has the wrong shape: skill.%s is not a string", key)
    end
  end
  return {
    name = skill.name,
    description = skill.description,
    body = skill.body,
    evidence = ids_in(skill.evidence, "skill.evidence"),
    reason = type(skill.reason) == "string" and skill.reason or "",
    candidate = skill.candidate == true or skill.candidate == "true",
  }, {}
end

return reply
