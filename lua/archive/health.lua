local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local index = require("archive.index")
local project_store = require("place.store")
local store = require("archive.store")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local GROUP_AND_OTHERS = tonumber("077", 8)

---A failure to write there may not reach errors.log either, so it has to be looked for.
---@param folder string
---@return string? obstacle the folder, or the nearest above it that exists, if it is closed to us
local function closed_folder(folder)
  while not uv.fs_lstat(folder) do
    folder = filepath.parent(folder)
  end
  return not uv.fs_access(folder, "RWX") and folder or nil
end

---@param project Project
---@return string?
local function write_problem(project)
  local closed = closed_folder(project.memory_dir) or closed_folder(project.logs_dir)
  return closed and ("No session can be archived: you cannot write in %s."):format(closed)
end

---@param project Project
---@return table data, string[] lines
local function status(project)
  failure.check(project_store.check(project, project.logs_dir))
  local archives, bytes = store.list(project), 0
  for _, archive in ipairs(archives) do
    bytes = bytes + archive.size
  end
  local data = {
    enabled = project.settings.archiveEnabled,
    sessions = #archives,
    bytes = bytes,
    folder = project.logs_dir,
    index = index.path(project),
  }
  local lines = {
    ("%s, %.1f MB, in %s"):format(text.count(#archives, "session"), bytes / 1e6, data.folder),
    "Index: " .. data.index,
  }
  lines[3] = not data.enabled and "Automatic archiving is off (archiveEnabled)" or nil
  lines[#lines + 1] = write_problem(project)
  return data, lines
end

---@param paths string[]
---@return string
local function first_of(paths)
  return paths[1] .. (#paths > 1 and (" and %d more"):format(#paths - 1) or "")
end

---@param project Project
---@return string[] unfinished folders with a page but no JSONL
---@return string[] rescued files that were kept aside
local function survey(project)
  local unfinished, rescued = {}, {}
  for _, id in ipairs(fs.list(project.logs_dir)) do
    local folder = project.logs_dir .. "/" .. id
    local names = project_store.check(project, folder) and fs.list(folder) or {}
    local present = tables.set(names)
    unfinished[#unfinished + 1] = present["session.md"] and not present["session.jsonl"] and folder
      or nil
    for _, name in ipairs(names) do
      rescued[#rescued + 1] = name:find("%.broken%-%x+$") and folder .. "/" .. name or nil
    end
  end
  return unfinished, rescued
end

---@param project Project
---@return Finding[]
local function doctor(project)
  failure.check(project_store.check(project, project.logs_dir))
  local findings, archives = {}, store.list(project)
  ---@param paths string[]
  ---@param finding Finding its problem has a place for the paths
  local function add(paths, finding)
    if #paths > 0 then
      findings[#findings + 1] =
        tables.merge(finding, { problem = finding.problem:format(first_of(paths)) })
    end
  end

  local problem = write_problem(project)
  findings[1] = problem
    and {
      problem = problem,
      remedy = "Make it yours and writable (chown, chmod), or set archiveEnabled to false.",
      advice = not project.settings.archiveEnabled or nil,
    }
  local closed = tables.map(fs.list(project.logs_dir), function(name)
    local folder = project.logs_dir .. "/" .. name
    return fs.kind(folder) == "directory" and not uv.fs_access(folder, "RX") and folder or nil
  end)
  add(closed, {
    problem = "Search and skills leave out archives that you cannot read: %s.",
    remedy = "If they are yours, as after a run with sudo, take them back with chown.",
    advice = true,
  })
  local ignore = store.ignore_path(project)
  add({ #archives > 0 and not fs.kind(ignore) and ignore or nil }, {
    problem = "%s is missing, so git could pick up raw session logs.",
    remedy = "Create it with the line `*`. The next session to be archived does that too.",
    advice = true,
  })
  local exposed = tables.map(archives, function(archive)
    return archive.mode & GROUP_AND_OTHERS ~= 0 and archive.jsonl or nil
  end)
  add(exposed, {
    problem = "Raw session logs are not owner-only: %s.",
    remedy = "Run `chmod -R go= .agents/memory/session-logs` in the project.",
    advice = true,
  })
  local unfinished, rescued = survey(project)
  add(unfinished, {
    problem = "An import did not finish: there is no session.jsonl in %s.",
    remedy = "Run the same `watchkeep import` again.",
  })
  add(rescued, {
    problem = "A log with lines that its successor lacks was kept: %s.",
    remedy = "Compare it with the file beside it, and delete it once you need nothing from it.",
    advice = true,
  })
  return findings
end

---@type Health
return { title = "Archive", order = 20, status = status, doctor = doctor }
