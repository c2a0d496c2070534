local async = require("base.async")
local failure = require("base.failure")
local interruption = require("base.interruption")
local json = require("base.json")
local text = require("base.text")

-- A move of HEAD, or a change in a folder that has no watch, raises no event.
local LOOK_EVERY_MS = 1000

---@async
---@param project Project
---@param as_json boolean
local function watch(project, as_json)
  local check = require("workspace.check")
  local tracker = require("workspace.tracker").open(project.root, project)
  local woken = async.future()
  tracker.tree.on_change = function()
    woken:settle(true)
  end
  interruption.catch(function()
    tracker:close()
    woken:settle(true)
  end)
  tracker.watched:wait()
  io.stderr:write(("Watching %s. Ctrl-C stops.\n"):format(text.printable(project.root)))
  while not tracker.closed do
    woken = async.future()
    local result = check(tracker, require("project").open(project.root), {})
    if result.notice ~= json.null then
      local notice = result.notice --[[@as string]]
      io.stdout:write(as_json and json.encode(result) or text.printable(notice) .. "\n", "\n")
      failure.check(io.stdout:flush())
      tracker:acknowledge(result.receipt --[[@as string]])
    end
    woken:wait(LOOK_EVERY_MS)
  end
end

---@type Operation
return {
  summary = "Print notices live, as an agent would get them",
  details = "With --json, each line is the result of one check. Runs until it is interrupted.",
  json = { changes = {}, notice = json.null },
  run = function(_, call)
    async.block_on(watch, call.project, call.view == "json")
  end,
}
