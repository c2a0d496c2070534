local layers = require("script.layers")

---@type Operation
return {
  summary = "Print the facts and the answer of a decision, as Markdown",
  parameters = { { name = "name", type = "string?", terminal = "[NAME]", help = "The decision" } },
  callers = "anyone",
  run = function(arguments)
    local reference, name = require("authoring.reference"), arguments.name
    return { data = { text = name and reference.of(layers.named(name)) or reference.all() } }
  end,
}
