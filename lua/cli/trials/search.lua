local failure = require("base.failure")
local operations = require("operation")
local project = require("project")
local sample = require("operation.self_test.sample")

---@type Trial
return function(folder)
  local call = { project = project.open(sample.repository(folder)), by_person = true }
  operations.call("memory add", { text = "Water the basil daily. 罗勒每天浇水。" }, call)
  for query, expected in pairs({ basil = 1, ["浇水"] = 1, cactus = 0 }) do
    local hits = operations.call("search", { query = query }, call).data.hits
    if #hits ~= expected then
      failure.raise("a search for %s found %d, not %d", query, #hits, expected)
    end
  end
  return "remembered a fact, and found it in English and Chinese"
end
