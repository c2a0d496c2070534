---@type Operation
return {
  summary = "Switch Watchkeep off for this project",
  details = "It holds for you alone, in every host and every worktree, from the next step on. "
    .. "What is stored stays.",
  json = {},
  run = function(_, call)
    require("place.switch").set(call.project.root, true)
    return { data = { root = call.project.root, off = true } }
  end,
  describe = function(data)
    return ("Watchkeep is off for %s. `watchkeep on` switches it on again."):format(data.root)
  end,
}
