local contract = require("script.contract")
local failure = require("base.failure")
local flag = require("operation.catalog").flag
local inspect = require("policy.inspect")
local json = require("base.json")
local layers = require("script.layers")
local log = require("base.log")
local policy = require("policy")
local samples = require("authoring.samples")
local settings = require("settings")
local tables = require("base.tables")
local text = require("base.text")
local trust = require("policy.trust")

local MAX_INPUT_BYTES = 16 << 20

---@param name string
---@param call Call
---@return any
local function read_facts(name, call)
  local input = call.read_input and call.read_input(MAX_INPUT_BYTES + 1) or ""
  if #input > MAX_INPUT_BYTES then
    failure.usage("the facts may have at most %d MiB", MAX_INPUT_BYTES >> 20)
  elseif text.is_blank(input) then
    local example = ("watchkeep policy eval %s --sample"):format(name)
    failure.usage("there are no facts; pipe in a JSON object, or add --sample: %s", example)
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

---@type Operation
return {
  summary = "Make one decision with the scripts in force",
  details = "Reads the facts as JSON from standard input, and fills in the settings and the time.\n"
    .. "A script that fails is reported on standard error, and the layer below answers.",
  parameters = {
    { name = "name", type = "string", terminal = "NAME", help = "The decision" },
    { name = "facts", type = "object?", help = "Its facts, if they are not piped in" },
    flag("sample", "Use the decision's sample facts"),
  },
  callers = "person",
  json = {},
  run = function(arguments, call)
    local name = layers.name_of(arguments.name)
    contract.of(name)
    local stated = arguments.sample and samples.of(name) or arguments.facts
    local given, note = samples.borrow(name, stated or read_facts(name, call))
    local warnings =
      tables.filter_map(settings.of(call.project.root).problems, settings.describe_problem)
    for _, warning in ipairs(tables.extend(warnings, { note })) do
      log.warn("%s", warning)
    end
    local outcome, printed = policy.evaluate(call.project, name, given)
    local awaiting = trust.pending_one(call.project, name) and name
    return { data = outcome, extra = { printed = printed, awaiting = awaiting } }
  end,
  describe = function(data, call, extra)
    local remarks, file = tables.extend({}, extra.printed), layers.shown(call.project, data.file)
    if extra.awaiting then
      local remark = "watchkeep: the project's %s.lua awaits `watchkeep policy trust`"
      table.insert(remarks, remark:format(extra.awaiting))
    end
    return ("%s\n-- %s: %s"):format(inspect(data.decision), data.layer, file), remarks
  end,
}
