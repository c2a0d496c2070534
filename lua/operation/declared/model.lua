local catalog = require("operation.catalog")
local failure = require("base.failure")

---@type Operation
local show = {
  word = "show",
  summary = "Show which model is set",
  callers = "anyone",
  json = {},
  run = function(_, call)
    local data = require("model.own.health").status(call.project)
    return { data = data, failed = data.problem ~= nil }
  end,
  describe = function(data, call)
    return table.concat(require("model.own.health").describe(data, call.project), "\n")
  end,
}

---@type Operation
local use = {
  word = "use",
  summary = "Set the model, for all your projects",
  details = [[
Memory and skills passes then send it your conversations, redacted. For example:

  watchkeep model use api.anthropic.com --model NAME --key-variable ANTHROPIC_API_KEY
  watchkeep model use api.openai.com --model NAME --key-variable OPENAI_API_KEY
  watchkeep model use localhost:11434 --model NAME --window 16384
  watchkeep model use claude]],
  parameters = {
    {
      name = "where",
      type = "string",
      terminal = "WHERE",
      help = "An OpenAI- or Anthropic-compatible URL; or claude, to run `claude -p`",
    },
    { name = "model", type = "string?", terminal = "--model NAME", help = "The model to ask for" },
    {
      name = "key_variable",
      type = "string?",
      terminal = "--key-variable NAME",
      help = "The environment variable that holds the key",
    },
    {
      name = "api",
      type = "string?",
      terminal = "--api NAME",
      help = "openai or anthropic, if the URL does not tell",
    },
    {
      name = "window",
      type = "integer?",
      terminal = "--window TOKENS",
      help = "The model's context window, so that prompts are made to fit",
      parse = catalog.parse_count,
    },
  },
  callers = "person",
  work = "blocking",
  json = {},
  run = function(given)
    local choice = require("model.own.choice")
    local is_command = given.where:find("^%a+$") and given.where ~= "localhost"
    local chosen = choice.checked({
      endpoint = not is_command and given.where or nil,
      command = is_command and given.where:lower() or nil,
      model = given.model,
      keyVariable = given.key_variable,
      api = given.api,
      window = given.window,
    })
    choice.save(chosen)
    return { data = { path = choice.path(), choice = chosen } }
  end,
  describe = function(data)
    local said = "%s.\nSaved in %s. `watchkeep doctor` checks it, and spends no tokens."
    return said:format(require("model.own.choice").describe(data.choice), data.path)
  end,
}

---@type Operation
local clear = {
  word = "clear",
  summary = "Use no model",
  callers = "person",
  work = "blocking",
  json = {},
  run = function()
    failure.check(require("base.fs").remove(require("model.own.choice").path()))
  end,
  describe = function()
    return "No model is set. DSH still lends its own."
  end,
}

---@type Operation
return {
  summary = "Choose the model for passes, where the host lends none",
  members = { show, use, clear },
  default = "show",
}
