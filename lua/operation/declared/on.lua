---@type Operation
return {
  summary = "Switch Watchkeep on again for this project",
  json = {},
  run = function(_, call)
    require("place.switch").set(call.project.root, false)
    return { data = { root = call.project.root, off = false } }
  end,
  describe = function(data)
    return ("Watchkeep is on for %s."):format(data.root)
  end,
}
