-- The globals at the prompt: what a script sees, and ways to ask every decision.
local checking = require("authoring.checking")
local clock = require("base.clock")
local columns = require("authoring.repl.columns")
local contract = require("script.contract")
local facts = require("policy.facts")
local failure = require("base.failure")
local globals = require("script.globals")
local layers = require("script.layers")
local marshal = require("core.marshal")
local reference = require("authoring.reference")
local past = require("authoring.repl.past")
local run = require("policy.sandbox.run")
local samples = require("authoring.samples")
local tables = require("base.tables")
local templates = require("authoring.templates")
local text = require("base.text")
local worker = require("script.worker")
local working = require("authoring.working")

---@class Toolkit
---@field project Project
---@field globals table
---@field origins table<table, string> the deciding layer and file of each answer given
---@field faulted? boolean a script has failed

local toolkit = {}

local HELP = [[
Each decision is a function of its facts, and uses its sample facts if given none:
%s

  handoff{ window = 128000, baseline = 6000, tokens = 90000 }
  handoff(wk.merge(sample("handoff"), { settings = { handoffKeepTokens = 0 } }))

decide(name, facts)   The same by name. It gives the answer, then { layer, file }
sample(name, n?)      Sample facts
logged(name, n?)      The facts of the latest logged decision, or of the nth latest
archived(name, id?)   Facts from the latest archived session, or from the one with that id
sessions()            The archived sessions
settings()            The settings, with the settings.lua files as they are on disk
redact(text)          The text as it would be redacted
help(name)            A decision's facts and answer
reload()              Checks every script. Each call reads them anew in any case
_                     The last value shown]]

---@param line string
function toolkit.say(line)
  io.stdout:write(text.printable(line), "\n"):flush()
end

---@param name string?
local function help(name)
  if layers.TABLES[name] then
    return toolkit.say(reference.description(assert(name)))
  elseif name then
    return toolkit.say(templates.outline(name))
  end
  toolkit.say(HELP:format(columns(tables.filter_map(contract.names(), function(each)
    return (each:gsub("/", "."))
  end))))
end

---@param kit Toolkit
---@param found Fault[]
local function report(kit, found)
  for _, fault in ipairs(found) do
    kit.faulted = true
    io.stderr:write("fault: ", text.printable(working.describe(kit.project, fault)), "\n")
  end
end

---@param kit Toolkit
---@return Settings
local function read_settings(kit)
  local values, _, found = working.settings(kit.project)
  report(kit, found)
  return values
end

---@param kit Toolkit
---@param name string
---@param typed table?
---@return table answer
---@return Origin
local function decide(kit, name, typed)
  local base = { settings = read_settings(kit), now = clock.now() }
  contract.of(name)
  local plain = typed == nil and samples.of(name) or marshal.decode(marshal.encode(typed))
  local given, note = samples.borrow(name, plain)
  if note then
    io.stderr:write("-- ", note, "\n")
  end
  local complete = failure.check(facts.complete(name, given, base, true))
  local ruling = worker.decide(name, layers.working_copy(kit.project, name), complete)
  for _, line in ipairs(ruling.printed) do
    toolkit.say(line)
  end
  local problem = ruling.problem and samples.explain(name, given, ruling.problem)
  local answer = failure.check(ruling.answer, problem)
  report(kit, ruling.faults)
  local origin = layers.origin(name, ruling.script)
  kit.origins[answer] = ("%s: %s"):format(origin.layer, layers.shown(kit.project, origin.file))
  return answer, origin
end

---@param project Project
---@return Toolkit
function toolkit.new(project)
  local own = { limits = {}, prompts = {} } ---@type table<string, any>
  local kit =
    { project = project, globals = globals.new(own), origins = setmetatable({}, { __mode = "k" }) }

  function own.print(...)
    toolkit.say(run.printout(...))
  end
  function own.settings()
    return read_settings(kit)
  end
  function own.redact(source)
    failure.check(type(source) == "string", "redact takes a string")
    local redacted, found = working.redact(project, source)
    report(kit, found)
    return redacted
  end
  function own.reload()
    toolkit.say(checking.describe(project, checking.run(project)))
  end

  ---@type table<function, string> so that help(notice) is help("notice")
  local names = { [own.settings] = "settings", [own.redact] = "redact" }
  for _, name in ipairs(contract.names()) do
    local function ask(given)
      return (decide(kit, name, given))
    end
    local holder = own[name:match("^(.*)/")] or own
    holder[name:match("[^/]*$")], names[ask] = ask, name
  end
  function own.decide(name, given)
    return decide(kit, names[name] or name, given)
  end
  function own.help(name)
    help(names[name] or name)
  end
  function own.sample(name, index)
    return samples.of(names[name] or name, index)
  end
  for _, source in ipairs({ "logged", "archived", "sessions" }) do
    own[source] = function(name, ...)
      return past[source](project, names[name] or name, ...)
    end
  end
  return kit
end

return toolkit
