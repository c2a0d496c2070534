local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local gather = require("archive.gather")
local index = require("archive.index")
local project_store = require("place.store")
local shell = require("base.shell")
local store = require("archive.store")
local system = require("base.system")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

local CLOSE_TO_OTHERS = "Run `chmod -R go= .agents/memory/session-logs` in the project."
if system.name == "windows" then
  -- The folder's list is handed down to all that inherits. The numbers are SYSTEM and Administrators.
  CLOSE_TO_OTHERS = "In PowerShell, run `icacls .agents/memory/session-logs /inheritance:r /grant:r"
    .. [[ "${env:USERNAME}:(OI)(CI)F" '*S-1-5-18:(OI)(CI)F' '*S-1-5-32-544:(OI)(CI)F'`]]
    .. " in the project. A FAT or exFAT drive cannot keep anyone out."
end

local FAULTS = {
  {
    fault = "closed",
    problem = "Search and skills leave out archives that you cannot read: %s.",
    remedy = ("If they are yours, as after a run as another user, take them back with %s."):format(
      shell.ACCESS_TOOLS
    ),
    advice = true,
  },
  {
    fault = "unignored",
    problem = "%s is missing, so git could pick up raw session logs.",
    remedy = "Create it with the line `*`. The next session to be archived does that too.",
    advice = true,
  },
  {
    fault = "exposed",
    problem = "Raw session logs are not owner-only: %s.",
    remedy = CLOSE_TO_OTHERS,
    advice = true,
  },
  {
    fault = "unfinished",
    problem = "An import did not finish: there is no session.jsonl in %s.",
    remedy = "Run the same `watchkeep import` again.",
  },
  {
    fault = "rescued",
    problem = "A log with lines that its successor lacks was kept: %s.",
    remedy = "Compare it with the file beside it, and delete it once you need nothing from it.",
    advice = true,
  },
}

---A failure to write there may not reach errors.log either, so it has to be looked for.
---@param project Project
---@return string?
local function write_problem(project)
  for _, folder in ipairs({ filepath.parent(project.logs_dir), project.logs_dir }) do
    local existing = folder
    while not (uv.fs_lstat(existing) or filepath.is_top(existing)) do
      existing = filepath.parent(existing)
    end
    if not fs.access(existing, "RWX") then
      return ("No session can be archived: you cannot write in %s."):format(existing)
    end
  end
  return nil
end

---@param project Project
---@return table
local function status(project)
  failure.check(project_store.check(project, project.logs_dir))
  local archives, bytes = store.list(project), 0
  for _, archive in ipairs(archives) do
    bytes = bytes + archive.size
  end
  return {
    enabled = project.settings.archiveEnabled,
    sessions = #archives,
    bytes = bytes,
    folder = project.logs_dir,
    index = index.path(project),
    ungathered = gather.folders(project),
    problem = write_problem(project),
  }
end

---@param data table
---@return string[]
local function describe(data)
  local sessions = text.count(data.sessions, "session")
  local lines = {
    ("%s, %.1f MB, in %s"):format(sessions, data.bytes / 1e6, data.folder),
    "Index: " .. data.index,
  }
  for _, folder in ipairs(data.ungathered) do
    table.insert(lines, "A session or a search will bring in the archives from " .. folder)
  end
  if not data.enabled then
    table.insert(lines, "Automatic archiving is off (archiveEnabled)")
  end
  return tables.extend(lines, { data.problem })
end

---@param project Project
---@return table<string, string[]> paths by the `fault` in FAULTS that they have
local function faulty_paths(project)
  local found = { closed = {}, unignored = {}, exposed = {}, unfinished = {}, rescued = {} }
  local archives, ignore = store.list(project), store.ignore_path(project)
  if #archives > 0 and not fs.kind(ignore) then
    found.unignored = { ignore }
  end
  for _, archive in ipairs(archives) do
    if fs.is_exposed(archive.jsonl) then
      table.insert(found.exposed, archive.jsonl)
    end
  end
  for _, folder in ipairs(fs.paths_in(project.logs_dir)) do
    if fs.kind(folder) == "directory" and not fs.access(folder, "RX") then
      table.insert(found.closed, folder)
    end
    local names = project_store.check(project, folder) and fs.list(folder) or {}
    local present = tables.set(names)
    if present["session.md"] and not present["session.jsonl"] then
      table.insert(found.unfinished, folder)
    end
    for _, name in ipairs(names) do
      if name:find("%.broken%-%x+$") then
        table.insert(found.rescued, folder .. "/" .. name)
      end
    end
  end
  return found
end

---@param project Project
---@return Finding[]
local function doctor(project)
  failure.check(project_store.check(project, project.logs_dir))
  local findings, unwritable, paths = {}, write_problem(project), faulty_paths(project)
  if unwritable then
    table.insert(findings, {
      problem = unwritable,
      remedy = ("Make it yours and writable with %s, or set archiveEnabled to false."):format(
        shell.ACCESS_TOOLS
      ),
      advice = not project.settings.archiveEnabled or nil,
    })
  end
  for _, row in ipairs(FAULTS) do
    local named, others = paths[row.fault][1], #paths[row.fault] - 1
    if others > 0 then
      named = ("%s and %d more"):format(named, others)
    end
    if named then
      local problem = row.problem:format(named)
      table.insert(findings, { problem = problem, remedy = row.remedy, advice = row.advice })
    end
  end
  return findings
end

---@type Health
return { title = "Archive", order = 20, status = status, describe = describe, doctor = doctor }
