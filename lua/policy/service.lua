local decisions = require("policy.decisions")
local digest = require("core.digest")
local failure = require("base.failure")
local job = require("base.job")
local policy = require("policy")
local survey = require("policy.survey")
local tables = require("base.tables")
local text = require("base.text")
local trust = require("policy.trust")

local USAGE = "Usage: /policy, or /policy trust"

---What each session was last shown as awaiting approval.
---@type table<Session, string>
local shown = setmetatable({}, { __mode = "k" })

---@param pending PendingScript[]
---@return string
local function digest_of(pending)
  return table.concat(tables.map(pending, function(script)
    return script.name .. digest.sha256(script.source or "")
  end))
end

---@async
---@param session Session
---@param pending PendingScript[]
---@return string
local function offer(session, pending)
  local described = job.run("policy.trust", "describe", pending)
  shown[session] = digest_of(pending)
  return described .. "\n\nRun /policy trust to approve this."
end

---@async
---@param session Session
---@param input string
---@return string
local function show(session, input)
  if input ~= "" then
    failure.usage(USAGE)
  end
  local project = session:project()
  local listing, pending = select(3, survey.list(project)), trust.pending(project)
  shown[session] = nil
  return text.printable(listing)
    .. (pending[1] and "\n\nApproval is waiting for:\n\n" .. offer(session, pending) or "")
end

---@async
---@param session Session
---@param input string
---@return string
local function approve(session, input)
  if input ~= "" then
    failure.usage(USAGE)
  end
  local pending, seen = trust.pending(session:project()), shown[session]
  shown[session] = nil
  if #pending == 0 then
    return "Nothing awaits approval."
  elseif seen and seen ~= digest_of(pending) then
    failure.raise(
      "Nothing was approved: the scripts have changed since /policy showed them.\n\n%s",
      offer(session, pending)
    )
  end
  local described = job.run("policy.trust", "describe", pending)
  local names = job.run("policy.trust", "approve", session.root, pending)
  local answer = described .. "\n\n" .. trust.confirm(names)
  failure.check(#names == #pending, answer)
  return answer
end

---@type Service
return {
  methods = {
    ["policy/eval"] = {
      params = { session = "session", name = "string", facts = "object" },
      run = function(params, session)
        return (policy.evaluate(session:project(), params.name, params.facts))
      end,
    },
  },
  commands = { policy = show, ["policy trust"] = approve },
  on_open = decisions.defer_writes,
  on_stop = decisions.flush,
}
