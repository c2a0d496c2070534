-- `doctor --self-test`. Each part is tried in a process of its own, so one that crashes or hangs is
-- reported like any other, and nothing is still open when the folder is removed.
local Child = require("operation.self_test.child")
local async = require("base.async")
local embedded = require("core.embedded")
local failure = require("base.failure")
local filepath = require("base.filepath")
local fs = require("base.fs")
local interruption = require("base.interruption")
local parts = require("operation.self_test.parts")
local system = require("base.system")
local tables = require("base.tables")
local uv = require("luv")
local variables = require("base.variables")

---@class SelfTest
---@field version string
---@field system { name: string, release: string, architecture: string }
---@field checks { area: string, ok: boolean, detail: string }[]
---@field findings (Finding|{ area: string })[]

local PART_SECONDS = 90
local REMOVE_TRIES, REMOVE_PAUSE_MS = 50, 100
-- stylua: ignore
local HOME_VARIABLES = tables.set({
  "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "DSH_HOME",
  "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME",
})
local TEMPORARY_REMEDY = ("Set %s to a folder that you can write in."):format(
  system.name == "windows" and "TMP" or "TMPDIR"
)

---A trial sees none of the user's folders, and none of their settings for git.
---@param home string
---@return string[]
local function variables_for(home)
  local list = { "GIT_CONFIG_NOSYSTEM=1" }
  for name in pairs(HOME_VARIABLES) do
    table.insert(list, name .. "=" .. home)
  end
  local inherited = variables.list(uv.os_environ(), function(name)
    return not (HOME_VARIABLES[name:upper()] or name:upper():find("^GIT_"))
  end)
  return tables.extend(list, inherited)
end

---@async
---@param area string
---@param folder string
---@param interrupted Future
---@return { detail: string?, note: Finding?, error: string? }
local function try_part(area, folder, interrupted)
  local child = Child.start(area, folder .. "/" .. area, variables_for(folder .. "/home"))
  ---@async
  async.start(function()
    interrupted:wait()
    child:kill()
  end)
  if child.ended:wait(PART_SECONDS * 1000) then
    return child:report()
  end
  child:kill()
  return { error = ("it had not finished after %d s"):format(PART_SECONDS) }
end

---@async
---@param result SelfTest
---@param folder string
---@param progress fun(line: string)
local function try_parts(result, folder, progress)
  local interrupted = async.future()
  interruption.catch(function()
    interrupted:settle(true)
  end)
  for _, part in ipairs(parts) do
    progress("Trying " .. part.area)
    local started, report = failure.try(try_part, part.area, folder, interrupted)
    progress("")
    failure.check(not interrupted:is_settled(), "the self-test was interrupted")
    report = started and report or { error = report.message }
    local detail = report.error or report.detail
    table.insert(result.checks, { area = part.area, ok = not report.error, detail = detail })
    if report.error then
      local problem = ("The test of %s failed: %s"):format(part.area, detail)
      table.insert(result.findings, { area = part.area, problem = problem, remedy = part.remedy })
    elseif report.note then
      table.insert(result.findings, tables.merge(report.note, { area = part.area, advice = true }))
    end
  end
end

---On Windows a virus scanner, or a process that is still ending, may hold a file for a moment.
---@async
---@param folder string
---@return boolean removed
local function remove(folder)
  for _ = 1, REMOVE_TRIES do
    if fs.remove(folder) then
      return true
    end
    async.sleep(REMOVE_PAUSE_MS)
  end
  return false
end

---@async
---@param progress fun(line: string)
---@return SelfTest
return function(progress)
  local uname = uv.os_uname()
  ---@type SelfTest
  local result = {
    version = embedded.version,
    system = { name = system.name, release = uname.release, architecture = uname.machine },
    checks = {},
    findings = {},
  }
  local temporary = filepath.absolute(failure.check(uv.os_tmpdir()))
  local folder, message = uv.fs_mkdtemp(filepath.join(temporary, "watchkeep-test-XXXXXX"))
  if not folder then
    local problem = ("No folder can be made in %s: %s"):format(temporary, message)
    result.findings[1] = { area = "folder", problem = problem, remedy = TEMPORARY_REMEDY }
    return result
  end
  folder = filepath.absolute(folder)
  local finished, thrown = failure.try(try_parts, result, folder, progress)
  if not remove(folder) then
    local problem = folder .. " could not be removed"
    table.insert(result.findings, { area = "folder", problem = problem, remedy = "Delete it." })
  end
  if not finished then
    error(thrown, 0)
  end
  return result
end
