-- errors.log in the memory folder: where failures go instead of into the session.
local clock = require("base.clock")
local failure = require("base.failure")
local fs = require("base.fs")
local log = require("base.log")
local redact = require("redact")
local secrets = require("redact.secrets")
local store = require("place.store")
local text = require("base.text")
local uv = require("luv")

local errors = {}

local MAX_DETAIL_CHARS = 8000
local MAX_LOG_BYTES = 1000000
local KEPT_CHARS = 64000
local OPTIONS = { private = true, unsynced = true }

---@param project Project
---@return string
function errors.path(project)
  return project.memory_dir .. "/errors.log"
end

---@param project Project
local function shorten_if_large(project)
  local path = errors.path(project)
  local stat = uv.fs_stat(path)
  if stat and stat.size > MAX_LOG_BYTES then
    local content = text.valid(fs.read_end(path, MAX_LOG_BYTES))
    -- One char more, so that a line which starts exactly at the cut is kept.
    local kept = text.tail(content, KEPT_CHARS + 1):match("\n(.*)") or ""
    failure.check(
      store.replace(project, path, "[...truncated; newest entries kept...]\n" .. kept, OPTIONS)
    )
  end
end

---@param project Project
---@param scope string
---@param detail string
local function append(project, scope, detail)
  detail = text.valid(secrets.redact(redact.text(project, detail), true))
  log.warn("[%s] %s", scope, detail)
  if text.length(detail) > MAX_DETAIL_CHARS then
    detail = text.head(detail, MAX_DETAIL_CHARS) .. "\n[...detail truncated...]"
  end
  local path = errors.path(project)
  failure.check(store.check(project, path))
  failure.check(store.prepare(project, project.memory_dir))
  shorten_if_large(project)
  failure.check(fs.log_line(path, ("%s [%s] %s"):format(clock.iso(), scope, detail)))
end

---Also tells the host's log. Never throws.
---@param project Project
---@param scope "session-log"|"memory"|"autolearn"|"handoff"|"migration"|"workspace"
---@param detail string|Failure
function errors.record(project, scope, detail)
  local ok, problem = failure.try(append, project, scope, tostring(detail))
  if not ok then
    log.warn("cannot write errors.log: %s", problem)
  end
end

return errors
