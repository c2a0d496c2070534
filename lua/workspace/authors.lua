-- Who made a change, as far as a logged write proves it.
local names = require("workspace.names")

---For one batch of questions. A session is never named to itself.
---@param tracker Tracker
---@return fun(path: string, before: Snapshot?, state: Snapshot): NoticeEdit
return function(tracker)
  return function(path, _, state)
    local write = tracker.tree.authors[path]
    if not write or write.version ~= state.version then
      return {}
    end
    local is_own = write.session == tracker.session.id and write.connection == tracker.connection
    return { author = not is_own and names.escaped(write.session) or nil }
  end
end
