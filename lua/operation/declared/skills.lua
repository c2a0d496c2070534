local tables = require("base.tables")
local text = require("base.text")

local CANDIDATE =
  { name = "name", type = "string", terminal = "NAME", help = "The candidate's name" }
local SKILL = tables.merge(CANDIDATE, { help = "The skill's name" })

---@param call Call
---@return string
local function command_for(call)
  return call.view == "slash" and "/autolearn" or "watchkeep skills"
end

---@param skill table
---@return string
local function headline(skill)
  local line = ("- %s: %s"):format(skill.name, skill.unreadable or skill.description)
  return skill.ignored and line .. "\n  DSH does not load it: " .. skill.ignored or line
end

---@param skill table
---@return string
local function describe_skill(skill)
  local use = "No use counted yet"
  if skill.last_used then
    local day = skill.last_used:match("^[^T]+")
    use = ("Used in %s, last on %s"):format(text.count(skill.uses, "session"), day)
  end
  local copy = skill.copy and ". A shared copy, which git ignores" or ""
  return ("%s\n  %s%s"):format(headline(skill), use, copy)
end

---@param candidate table
---@return string
local function describe_candidate(candidate)
  local lines = { headline(candidate) }
  if candidate.reason ~= "" then
    table.insert(lines, "Why: " .. candidate.reason)
  end
  if candidate.evidence[1] then
    table.insert(lines, "Evidence: " .. table.concat(candidate.evidence, ", "))
  end
  table.insert(lines, "File: " .. candidate.path)
  if candidate.revises then
    local outdated = candidate.outdated and ", which has changed or gone since" or ""
    table.insert(lines, "A revision of " .. candidate.revises .. outdated)
    for _, line in ipairs(text.lines(candidate.diff or "")) do
      table.insert(lines, "  " .. line)
    end
  end
  return table.concat(lines, "\n  ")
end

---@param candidates table[]
---@param command string
---@return string
local function describe_candidates(candidates, command)
  if #candidates == 0 then
    return "No candidates are waiting for review."
  end
  local lines = { text.count(#candidates, "candidate") .. " for review:" }
  tables.extend(lines, tables.filter_map(candidates, describe_candidate))
  local advice = "Read the file, then run `%s approve NAME` or `%s reject NAME`."
  return table.concat(lines, "\n") .. "\n" .. advice:format(command, command)
end

---@param unused { name: string, reason: string }[]
---@param command string
---@return string
local function describe_unused(unused, command)
  local lines = { "Proposed for retirement:" }
  for _, skill in ipairs(unused) do
    table.insert(lines, ("- %s: %s"):format(skill.name, skill.reason))
  end
  local advice = "Run `%s retire NAME`, which can be undone, or `%s keep NAME`."
  return table.concat(lines, "\n") .. "\n" .. advice:format(command, command)
end

---@param skills table[]
---@return string
local function names_of(skills)
  local names = tables.filter_map(skills, function(skill)
    return skill.revision and "a revision of " .. skill.name or skill.name
  end)
  return table.concat(names, ", ")
end

---@param data table<string, table[]>
---@param call Call
---@return string
local function describe_all(data, call)
  local heading = ("%s in %s"):format(text.count(#data.skills, "skill"), call.project.skills_dir)
  local lines = tables.extend({ heading }, tables.filter_map(data.skills, describe_skill))
  local command = command_for(call)
  local parts = { table.concat(lines, "\n"), describe_candidates(data.candidates, command) }
  if call.view == "slash" then -- a page may show no more than the first line
    parts = { parts[2], parts[1] }
  end
  if data.unused[1] then
    table.insert(parts, describe_unused(data.unused, command))
  end
  if data.retired[1] then
    table.insert(parts, ("Retired (`%s restore NAME`): %s"):format(command, names_of(data.retired)))
  end
  if data.rejected[1] then
    table.insert(parts, ("Rejected (`%s allow NAME`): %s"):format(command, names_of(data.rejected)))
  end
  return table.concat(parts, "\n\n")
end

---@param _ table
---@param call Call
---@return Outcome
local function read_all(_, call)
  return { data = require("skills.overview").read(call.project) }
end

---@type Operation
local list = {
  word = "list",
  summary = "List the skills with their use, and what waits for review",
  callers = "anyone",
  work = "blocking",
  json = { skills = {}, candidates = {} },
  run = read_all,
  describe = describe_all,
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
      if result.revises then
        advice = "`/autolearn list` shows the difference. " .. advice
      end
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
  run = read_all,
  describe = describe_all,
}

---@type Operation
local approve = {
  word = "approve",
  summary = "Check a candidate once more, and make it a skill or apply it to one",
  parameters = { CANDIDATE },
  callers = "person",
  work = "blocking",
  stores_text = true,
  json = {},
  slash = { "autolearn approve <name>" },
  run = function(arguments, call)
    local written = require("skills.writer").approve(call.project, arguments.name)
    return { data = tables.merge(written, { name = arguments.name }) }
  end,
  describe = function(data)
    local earlier = data.earlier and "\nThe version before it is kept as " .. data.earlier or ""
    return ("Approved %s: %s%s"):format(data.name, data.path, earlier)
  end,
}

---@type Operation
local reject = {
  word = "reject",
  summary = "Delete a candidate, and refuse it from now on",
  parameters = { CANDIDATE },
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
local allow = {
  word = "allow",
  summary = "Lift a rejection, so that it may be proposed again",
  parameters = { SKILL },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "autolearn allow <name>" },
  run = function(arguments, call)
    require("skills.sharing").update(call.project, true)
    require("skills.rejections").lift(call.project, arguments.name)
    return { data = { name = arguments.name } }
  end,
  describe = function(data)
    return ("%s may be proposed again."):format(data.name)
  end,
}

---@type Operation
local retire = {
  word = "retire",
  summary = "Take a skill out of use, and keep all its files",
  parameters = { SKILL },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "autolearn retire <name>" },
  run = function(arguments, call)
    local retired, removed = require("skills.retirement").retire(call.project, arguments.name)
    return { data = { name = arguments.name, path = retired.path, removed = removed } }
  end,
  describe = function(data, call)
    local said = "Retired %s, and moved %s to %s.\n`%s restore %s` brings it back."
    return said:format(data.name, data.removed, data.path, command_for(call), data.name)
  end,
}

---@type Operation
local keep = {
  word = "keep",
  summary = "Turn down a skill's retirement, and count its time unused afresh",
  parameters = { SKILL },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "autolearn keep <name>" },
  run = function(arguments, call)
    require("skills.sharing").update(call.project, true)
    local skill = require("skills.library").named(call.project, arguments.name)
    require("skills.usage").renew(call.project, skill.name)
    return { data = { name = skill.name } }
  end,
  describe = function(data)
    return ("Kept %s."):format(data.name)
  end,
}

---@type Operation
local restore = {
  word = "restore",
  summary = "Bring a retired skill back",
  parameters = { SKILL },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "autolearn restore <name>" },
  run = function(arguments, call)
    local path = require("skills.retirement").restore(call.project, arguments.name)
    return { data = { name = arguments.name, path = path } }
  end,
  describe = function(data)
    return ("Restored %s: %s"):format(data.name, data.path)
  end,
}

---@type Operation
local share = {
  word = "share",
  summary = "Let git see a skill that worktrees share, so that you can commit it",
  parameters = { SKILL },
  callers = "person",
  work = "blocking",
  json = {},
  slash = { "autolearn share <name>" },
  run = function(arguments, call)
    local path = require("skills.sharing").reveal(call.project, arguments.name)
    return { data = { name = arguments.name, path = path } }
  end,
  describe = function(data)
    return ("Git now sees %s. Commit it to share it with your team."):format(data.path)
  end,
}

---@type Operation
return {
  summary = "List learned skills, and review candidates",
  members = { list, learn, candidates, approve, reject, allow, retire, keep, restore, share },
  default = "list",
}
