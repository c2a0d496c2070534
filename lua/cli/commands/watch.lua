local async = require("base.async")
local failure = require("base.failure")
local json = require("base.json")
local projects = require("project")
local text = require("base.text")
local uv = require("luv")

-- A move of HEAD, or a change in a folder that has no watch, raises no event.
local LOOK_EVERY_MS = 1000

---@async
---@param project Project
---@param show fun(result: CheckResult): string
local function watch(project, show)
  local check = require("workspace.check")
  local tracker = require("workspace.tracker").open("watch", project.root, project)
  local woken = async.future()
  tracker.tree.on_change = function()
    woken:settle(true)
  end
  for _, name in ipairs({ "sigint", "sigterm" }) do
    assert(uv.new_signal()):start(name, function()
      tracker:close()
      woken:settle(true)
    end)
  end
  tracker.watched:wait()
  io.stderr:write(("Watching %s. Ctrl-C stops.\n"):format(text.printable(project.root)))
  while not tracker.closed do
    woken = async.future()
    local result = check(tracker, projects.open(project.root), {})
    if result.notice ~= json.null then
      io.stdout:write(show(result), "\n")
      failure.check(io.stdout:flush())
      tracker:acknowledge(result.receipt --[[@as string]])
    end
    woken:wait(LOOK_EVERY_MS)
  end
end

---@param result CheckResult
---@return string
local function as_text(result)
  return text.printable(result.notice --[[@as string]]) .. "\n"
end

---@type Operation
return {
  summary = "Print notices live, as an agent would get them",
  details = "With --json, each line is the result of one check. Runs until it is interrupted.",
  json = { changes = {}, notice = json.null },
  run = function(_, call)
    async.block_on(watch, call.project, call.view == "json" and json.encode or as_text)
  end,
}
