-- `watchkeep policy eval`: one decision on facts from standard input.
local contract = require("script.contract")
local facts = require("policy.facts")
local failure = require("base.failure")
local inspect = require("policy.inspect")
local json = require("base.json")
local layers = require("script.layers")
local log = require("base.log")
local policy = require("policy")
local settings = require("settings")
local tables = require("base.tables")
local text = require("base.text")
local trust = require("policy.trust")
local uv = require("luv")

local MAX_INPUT_BYTES = 16 << 20

---@param name string
---@return any
local function read_facts(name)
  local example = ("pipe in a JSON object, or add --sample: watchkeep policy eval %s --sample"):format(
    name
  )
  local input = uv.guess_handle(0) ~= "tty" and io.stdin:read(MAX_INPUT_BYTES + 1) or ""
  if #input > MAX_INPUT_BYTES then
    failure.usage("the facts may have at most %d MiB", MAX_INPUT_BYTES >> 20)
  elseif text.is_blank(input) then
    failure.usage("there are no facts; %s", example)
  end
  local given, problem = json.decode(text.clean(input))
  if problem then
    failure.usage("the facts are not JSON: %s", problem)
  elseif type(given) ~= "table" or given[1] ~= nil then
    failure.usage("the facts must be a JSON object")
  elseif not pcall(require("core.marshal").encode, given) then
    failure.usage("the facts are nested too deeply")
  end
  return given
end

---@param call Call
---@return Outcome
return function(call)
  local name = layers.name_of(call.words[1])
  contract.of(name)
  local given, note =
    facts.borrow(name, call.options.sample and facts.sample(name) or read_facts(name))
  local warnings = tables.map(settings.of(call.project.root).problems, settings.describe_problem)
  for _, warning in ipairs(tables.extend(warnings, { note })) do
    log.warn("%s", warning)
  end
  local outcome, printed = policy.evaluate(call.project, name, given)
  for _, line in ipairs(printed) do
    io.stderr:write(text.printable(line), "\n")
  end
  if trust.pending_one(call.project, name) then
    log.warn("the project's %s.lua awaits `watchkeep policy trust`", name)
  end
  local file = layers.shown(call.project, outcome.file)
  return {
    data = outcome,
    text = ("%s\n-- %s: %s"):format(inspect(outcome.decision), outcome.layer, file),
  }
end
