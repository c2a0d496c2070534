-- Who made a change, as far as the change record proves it.
local history = require("workspace.record.history")
local hosts = require("hosts")
local names = require("workspace.names")
local record = require("workspace.record")
local returns = require("workspace.returns")
local snapshot = require("workspace.snapshot")

---@param name string a later release may have recorded one that this one does not know
---@return string
local function label_of(name)
  local host = hosts.find(name)
  return host and host.label or names.escaped(name)
end

---@param taken Snapshot?
---@return string?
local function digest_of(taken)
  return taken and snapshot.digest(taken)
end

---For one batch of questions. A session is never named to itself.
---@param tracker Tracker
---@param project Project
---@return fun(path: string, before: Snapshot?, state: Snapshot): NoticeEdit
return function(tracker, project)
  local writer_of = record.writers(project.root)
  local own_host = tracker.writer and tracker.writer.host
  return function(path, before, state)
    local entry, others = writer_of(path, state.version, digest_of(state), digest_of(before))
    if not entry or tracker:is_writer(entry) then
      return {}
    elseif history.is_outlived(entry, returns.present_at(tracker, before)) then
      return {}
    end
    return {
      author = names.escaped(entry.session),
      author_host = entry.host and entry.host ~= own_host and label_of(entry.host) or nil,
      other_authors = others or nil,
    }
  end
end
