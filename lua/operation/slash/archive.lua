local errors = require("project.errors")
local failure = require("base.failure")
local filepath = require("base.filepath")
local import = require("archive.import")
local live = require("archive.live")
local tables = require("base.tables")

local USAGE = "Usage: /session-log, or /session-log import <path…>"

---@async
---@param session Session
---@param action async fun(session: Session, ...): any
---@return any? result
---@return string? problem
local function logging_failure(session, action, ...)
  local ok, result = failure.try(action, session, ...)
  if ok then
    return result
  end
  errors.record(session:project(), "session-log", ("%s: %s"):format(session.id, result))
  return nil, result.message
end

---@async
---@param session Session
---@param input string
---@return string
local function write_now(session, input)
  if input ~= "" then
    failure.usage(USAGE)
  end
  local archive = failure.check(logging_failure(session, live.write))
  return "Session log written to " .. archive.folder
end

---Splits at spaces; double quotes keep a path with spaces together.
---@param input string
---@param cwd string
---@return string[]
local function paths_in(input, cwd)
  local paths, at = {}, input:find("%S")
  while at do
    local path, after = input:match('^"([^"]+)"()', at)
    if not path then
      path, after = input:match("^(%S+)()", at)
    end
    table.insert(paths, filepath.resolve(cwd, filepath.expand_home(path)))
    at = input:find("%S", after)
  end
  return paths
end

---@async
---@param session Session
---@param input string
---@return string
local function import_logs(session, input)
  if input == "" then
    failure.usage(USAGE)
  end
  local report = import.run(session:project(), paths_in(input, session.cwd), { markdown = true })
  local lines =
    { ("%d imported, %d skipped, %d failed"):format(report.created, report.skipped, report.failed) }
  local answer = table.concat(tables.extend(lines, import.complaints(report)), "\n")
  if report.failed > 0 then
    errors.record(session:project(), "session-log", "import: " .. answer)
  end
  failure.check(import.succeeded(report), answer)
  return answer
end

---@type table<string, SlashCommand>
return {
  ["session-log"] = write_now,
  ["session-log now"] = write_now,
  ["session-log write"] = write_now,
  ["session-log import"] = import_logs,
}
