local git = require("core.git")
local presence = require("place.presence")
local system = require("base.system")
local tables = require("base.tables")
local text = require("base.text")

---@class WatchedRoot: Coverage
---@field root string
---@field tick? integer orders what one engine has published; releases up to 1.1.0 give none

local SCAN_PROBLEMS = {
  shared_mount = "%d of %d folders are on a network or shared mount, which raises no events for"
    .. " others' writes, so they are polled at each check",
  no_events = "File events are missing or cannot be confirmed, so %d of %d folders are polled at"
    .. " each check",
}
local NO_WATCH = "Reduced coverage: %d of %d folders have no watch, and are scanned at each check"

local SCAN_REMEDIES = {
  shared_mount = "No change is missed. If checks are slow, ignore large folders or use a local disk.",
  no_events = "No change is missed. A read-only project or an unusual file system causes this.",
  max_watches = "Add large folders to ignoredDirectories or .gitignore, or raise maxWatches.",
  kernel_watches = "Raise the sysctl fs.inotify.max_user_watches, or ignore large folders.",
  kernel_instances = system.name == "linux"
      and "Raise the sysctl fs.inotify.max_user_instances, then restart the host."
    or "Raise the limit on open files, then restart the host.",
}

---The clients of one engine share a watcher, so only the latest word on it counts.
---@param project Project
---@return { watched: WatchedRoot[] }
local function status(project)
  local latest = {}
  for _, engine in ipairs((presence.engines(project.root))) do
    for _, watched in ipairs(engine.features.workspace or {}) do
      local watcher = engine.pid .. " " .. watched.root
      if not latest[watcher] or watched.tick > latest[watcher].tick then
        latest[watcher] = watched
      end
    end
  end
  local roots = {}
  for _, watcher in ipairs(tables.sorted_keys(latest)) do
    latest[watcher].tick = nil
    table.insert(roots, latest[watcher])
  end
  return { watched = roots }
end

---@param watched WatchedRoot
---@return Finding[]
local function findings_of(watched)
  local findings = {}
  ---@param advice boolean
  ---@param remedy string
  ---@param problem string
  local function add(advice, remedy, problem, ...)
    table.insert(findings, { problem = problem:format(...), remedy = remedy, advice = advice })
  end
  if watched.state == "failed" then
    local remedy = "Mend that; each check tries again. Until then only read files are checked."
    add(false, remedy, "%s is not watched: %s", watched.root, watched.error)
  elseif watched.state == "too_large" then
    local remedy =
      "Open the session in the project's own folder, ignore large folders, or raise maxWatchedFiles."
    add(false, remedy, "%s has too many files, so only read files are checked", watched.root)
  end
  if SCAN_REMEDIES[watched.scan_reason] then
    local problem = SCAN_PROBLEMS[watched.scan_reason] or NO_WATCH
    add(true, SCAN_REMEDIES[watched.scan_reason], problem, watched.scanned, watched.directories)
  end
  if (watched.unreadable or 0) > 0 then
    local folders = text.count(watched.unreadable, "folder")
    local remedy = "Mend the permissions, or add the folder to ignoredDirectories."
    add(true, remedy, "Changes are missed in %s that cannot be listed (%s)", folders, watched.error)
  end
  return findings
end

---@param data { watched: WatchedRoot[] }
---@return string[]
local function describe(data)
  local lines = data.watched[1] and {}
    or { "Not watched: no session is open with notices turned on" }
  for _, watched in ipairs(data.watched) do
    if watched.state == "ready" then
      local files = text.count(watched.files, "file")
      local folders = text.count(watched.directories, "folder")
      local said = "Watching %s in %s by %s, under %s"
      table.insert(lines, said:format(files, folders, watched.backend, watched.root))
    elseif watched.state == "crawling" then
      table.insert(lines, "Still listing the files under " .. watched.root)
    end
    for _, finding in ipairs(findings_of(watched)) do
      tables.extend(lines, { finding.problem, finding.remedy })
    end
  end
  return lines
end

---@param project Project
---@return Finding[]
local function doctor(project)
  local findings = {}
  for _, watched in ipairs(status(project).watched) do
    tables.extend(findings, findings_of(watched))
  end
  local repository, message, code = git.open(project.root)
  if repository then
    local head, reason = repository:head()
    repository:close()
    if not head then
      table.insert(findings, {
        problem = "Moves of git's HEAD are not followed: " .. reason,
        remedy = "All else works. If `git status` works here, a newer Watchkeep may too.",
        advice = true,
      })
    end
  elseif code ~= "ENOENT" then
    table.insert(findings, {
      problem = "Git's ignore rules and moves of HEAD are not followed: " .. message,
      remedy = "All else works. List the folders to leave out in ignoredDirectories.",
      advice = true,
    })
  end
  return findings
end

---@type Health
return { title = "Workspace", order = 10, status = status, describe = describe, doctor = doctor }
