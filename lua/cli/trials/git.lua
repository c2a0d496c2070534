local failure = require("base.failure")
local git = require("core.git")
local sample = require("operation.self_test.sample")
local text = require("base.text")

---@param what string
---@param read string?
---@param expected string
local function require_same(what, read, expected)
  if read ~= expected then
    failure.raise("%s was read as %s, not %s", what, text.quote(read or ""), text.quote(expected))
  end
end

---@type Trial
return function(folder)
  local root = sample.repository(folder)
  sample.write(root .. "/beds/soil.txt", "loam\n")
  local repository = failure.check(git.open(root .. "/beds"))
  require_same("the top folder", repository:workdir(), root)
  local head = failure.check(repository:head())
  require_same("the branch", head.branch, "main")
  require_same("the commit", head.commit, sample.COMMIT)
  local committed = failure.check(repository:file_at_head("plants.txt"))
  require_same("a committed file", committed, "basil\n")
  repository:close()
  local diff = failure.check(git.diff(committed, "mint\n"))
  require_same("a diff", diff.text, "@@ -1 +1 @@\n-basil\n+mint\n")
  return "read a branch, its commit and a file in it"
end
