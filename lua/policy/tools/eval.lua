-- `watchkeep policy eval`: one decision on facts from standard input.
local clock = require("base.clock")
local contract = require("policy.contract")
local facts = require("policy.facts")
local failure = require("base.failure")
local inspect = require("policy.inspect")
local json = require("base.json")
local policy = require("policy")
local scripts = require("policy.scripts")
local text = require("base.text")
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
  elseif not pcall(require("base.marshal").encode, given) then
    failure.usage("the facts are nested too deeply")
  end
  return given
end

---@param call Call
---@return Outcome
return function(call)
  local name = scripts.name_of(call.words[1])
  contract.of(name)
  local given = call.options.sample and facts.sample(name) or read_facts(name)
  local base = { settings = call.project.settings, now = clock.now() }
  local complete, problem = facts.complete(name, given, base)
  if not complete then
    failure.usage("%s", problem)
  end
  local ruling = policy.rule(call.project, name, assert(complete))
  for _, line in ipairs(ruling.printed) do
    io.stderr:write(text.printable(line), "\n")
  end
  local answer = failure.check(ruling.answer, ruling.problem)
  local origin = scripts.origin(name, ruling.script)
  return {
    data = { decision = answer, layer = origin.layer, file = origin.file },
    text = ("%s\n-- %s: %s"):format(inspect(answer), origin.layer, origin.file),
  }
end
