---@type Operation
return {
  summary = "End the background engine",
  details = "It closes its sessions first, and one that does not answer is killed. "
    .. "The next hook starts another, which resumes them.",
  json = { stopped = false },
  work = "waiting",
  ---@async
  run = function()
    return { data = require("background.stop")() }
  end,
  describe = function(data)
    if data.killed then
      return ("The background engine (process %d) did not end, and was killed."):format(data.pid)
    elseif data.stopped then
      return ("Stopped the background engine (process %d)."):format(data.pid)
    end
    return "The background engine is not running."
  end,
}
