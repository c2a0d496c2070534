-- The methods that belong to no one feature.
local failure = require("base.failure")
local report = require("operation.report")

---@type table<string, SlashCommand>
return {
  context = function(session, input)
    if input ~= "" then
      failure.usage("Usage: /context, or /context find <words>")
    end
    return (select(2, report.status(session:project())))
  end,
}
