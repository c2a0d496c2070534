local failure = require("base.failure")
local tables = require("base.tables")
local text = require("base.text")

local NAME = { name = "name", type = "string", terminal = "NAME", help = "The candidate's name" }

---@param skill StoredSkill
---@return table
local function as_data(skill)
  return {
    name = skill.name,
    description = skill.description,
    path = skill.path,
    evidence = skill.evidence,
    reason = skill.reason,
    unreadable = skill.unreadable,
    ignored = skill.ignored,
  }
end

---@param project Project
---@param kind "skills"|"candidates"
---@return table[]
local function read(project, kind)
  local library = require("skills.library")
  local folder = kind == "skills" and project.skills_dir or library.candidates_dir(project)
  failure.check(require("place.store").check(project, folder))
  return tables.filter_map(library[kind](project), as_data)
end

---@param skill StoredSkill
---@return string
local function headline(skill)
  local line = ("- %s: %s"):format(skill.name, skill.unreadable or skill.description)
  return skill.ignored and line .. "\n  DSH does not load it: " .. skill.ignored or line
end

---@param data { candidates: StoredSkill[] }
---@param call Call
---@return string
local function describe_candidates(data, call)
  if #data.candidates == 0 then
    return "No candidates are waiting for review."
  end
  local lines = { text.count(#data.candidates, "candidate") .. " for review:" }
  for _, candidate in ipairs(data.candidates) do
    table.insert(lines, headline(candidate))
    if candidate.reason ~= "" then
      table.insert(lines, "  Why: " .. candidate.reason)
    end
    if candidate.evidence[1] then
      table.insert(lines, "  Evidence: " .. table.concat(candidate.evidence, ", "))
    end
    table.insert(lines, "  File: " .. candidate.path)
  end
  local command = call.view == "slash" and "/autolearn" or "watchkeep skills"
  local advice = "Read the file, then run `%s approve NAME` or `%s reject NAME`."
  return table.concat(lines, "\n") .. "\n" .. advice:format(command, command)
end

---@type Operation
local list = {
  word = "list",
  summary = "List the skills and the candidates",
  callers = "anyone",
  work = "blocking",
  json = { skills = {}, candidates = {} },
  run = function(_, call)
    local skills = read(call.project, "skills")
    return { data = { skills = skills, candidates = read(call.project, "candidates") } }
  end,
  describe = function(data, call)
    local heading = ("%s in %s"):format(text.count(#data.skills, "skill"), call.project.skills_dir)
    local lines = tables.extend({ heading }, tables.filter_map(data.skills, headline))
    return table.concat(lines, "\n") .. "\n\n" .. describe_candidates(data, call)
  end,
}

---@type Operation
local learn = {
  word = "learn",
  summary = "Look for a workflow worth a skill now",
  callers = "anyone",
  needs_session = true,
  stores_text = true,
  terminal = false,
  slash = {
    "autolearn",
    menu = { description = "Look for a workflow worth a skill now, or review candidates" },
  },
  run = function(_, call)
    local result = require("skills.pass").run(call.session, true)
    return { data = result, failed = result.outcome == "failed" }
  end,
  describe = function(result, call)
    local lines = { require("skills.pass").describe(result), result.path }
    if result.outcome == "failed" then
      lines[2] = "See " .. require("project.errors").path(call.project)
    elseif result.outcome == "candidate" then
      local advice = "Read it, then run `/autolearn approve %s` or `/autolearn reject %s`."
      lines[3] = advice:format(result.name, result.name)
    end
    return table.concat(lines, "\n")
  end,
}

---@type Operation
local candidates = {
  word = "candidates",
  summary = "List the candidates",
  callers = "anyone",
  work = "blocking",
  terminal = false,
  slash = { "autolearn list" },
  run = function(_, call)
    return { data = { candidates = read(call.project, "candidates") } }
  end,
  describe = describe_candidates,
}

---@type Operation
local approve = {
  word = "approve",
  summary = "Check a candidate once more, and make it a skill",
  parameters = { NAME },
  callers = "person",
  work = "blocking",
  stores_text = true,
  json = {},
  slash = { "autolearn approve <name>" },
  run = function(arguments, call)
    local path = require("skills.writer").approve(call.project, arguments.name)
    return { data = { name = arguments.name, path = path } }
  end,
  describe = function(data)
    return ("Approved %s: %s"):format(data.name, data.path)
  end,
}

---@type Operation
local reject = {
  word = "reject",
  summary = "Delete a candidate",
  parameters = { NAME },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "autolearn reject <name>" },
  run = function(arguments, call)
    require("skills.writer").reject(call.project, arguments.name)
    return { data = { name = arguments.name } }
  end,
  describe = function(data)
    return ("Rejected %s, and deleted the candidate."):format(data.name)
  end,
}

---@type Operation
return {
  summary = "List learned skills, and review candidates",
  members = { list, learn, candidates, approve, reject },
  default = "list",
}
