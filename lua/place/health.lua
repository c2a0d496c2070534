local earlier = require("place.earlier")
local filepath = require("base.filepath")
local fs = require("base.fs")
local ignore_file = require("place.ignore_file")
local links = require("place.links")
local shell = require("base.shell")
local storage = require("place.storage")
local store = require("place.store")
local switch = require("place.switch")
local tables = require("base.tables")
local uv = require("luv")

local OFF = "Watchkeep is switched off for this project."
local OFF_REMEDY = "`watchkeep on` switches it on."
local STORAGE_REMEDY = ("Mend that, as by freeing space, or with %s. "):format(shell.ACCESS_TOOLS)
  .. "Until then no model call is made whose result would be lost."

---@param project Project
---@return string[] sentences
local function storage_problems(project)
  local obstacles = {}
  for _, purpose in ipairs({ "memory", "skills" }) do
    local obstacle, is_link = storage.obstacle(project, purpose)
    if obstacle and not is_link then
      obstacles[("Memory, skills or handoffs cannot be stored: %s."):format(obstacle)] = true
    end
  end
  return tables.sorted_keys(obstacles)
end

---@param path string a file, or a folder to look through
---@param limit integer
---@param findings Finding[]
local function find_oversized(path, limit, findings)
  local stat = uv.fs_lstat(path)
  if stat and stat.type == "directory" then
    for _, inner in ipairs(fs.paths_in(path)) do
      find_oversized(inner, limit, findings)
    end
  elseif stat and stat.size > limit then
    table.insert(findings, {
      problem = ("%s is larger than %d bytes, and is not read."):format(path, limit),
      remedy = "Shorten it, or delete it.",
    })
  end
end

---@param project Project
---@return Finding[]
local function refused_links(project)
  return tables.filter_map(links.list(project), function(found)
    if not found.refusal then
      return nil
    end
    return {
      problem = links.describe(found.refusal) .. ", so it is not followed.",
      remedy = links.remedy(project, found.refusal),
      -- That folder is another tool's, and only ever moved from.
      advice = filepath.within(found.link, earlier.pi(project)) and true,
    }
  end)
end

---@type Health
return {
  key = "project",
  title = "Storage",
  order = 25,
  status = function(project)
    return { problems = storage_problems(project), off = switch.is_off(project.root) }
  end,
  describe = function(data)
    return tables.extend({ data.off and OFF .. " " .. OFF_REMEDY or nil }, data.problems)
  end,
  doctor = function(project)
    local findings = tables.filter_map(storage_problems(project), function(problem)
      return { problem = problem, remedy = STORAGE_REMEDY }
    end)
    if switch.is_off(project.root) then
      table.insert(findings, { problem = OFF, remedy = OFF_REMEDY, advice = true })
    end
    tables.extend(findings, refused_links(project))
    find_oversized(project.memory_dir .. "/.gitignore", ignore_file.MAX_BYTES, findings)
    find_oversized(
      filepath.parent(project.logs_dir) .. "/session-index.md",
      store.MAX_BYTES,
      findings
    )
    find_oversized(project.logs_dir .. "/INDEX.md", store.MAX_BYTES, findings)
    find_oversized(project.state_dir, fs.MAX_BYTES, findings)
    return findings
  end,
}
