-- The blocking half of archiving a live session. Each function is a job.
local draft = require("archive.draft")
local failure = require("base.failure")
local fs = require("base.fs")
local log = require("hosts.log")
local rescue = require("archive.rescue")
local store = require("archive.store")
local transcript = require("archive.transcript")

---session.md as this process left it.
---@class Page
---@field stamp string
---@field header SessionHeader
---@field progress TranscriptProgress

local writer = {}

---@param project Project
---@param archive Archive
---@param header_line string
---@return string path a draft of the JSONL
---@return string? stamp
function writer.begin_log(project, archive, header_line)
  store.prepare(project, archive)
  local path = draft.create(archive.jsonl, header_line)
  return path, fs.stamp(path)
end

---@param path string
---@param stamp string how this process left the file
---@param lines string
---@return string? stamp nil, with nothing written, if someone else has touched the file
function writer.append(path, stamp, lines)
  if fs.stamp(path) ~= stamp then
    return nil
  end
  failure.check(fs.append(path, lines, { private = true }))
  return fs.stamp(path)
end

---@param archive Archive
---@param path string the draft
---@return string? rescued a report, if the earlier JSONL was kept aside
function writer.publish_log(archive, path)
  local rescued = rescue.keep_if_unique(archive.jsonl, path)
  draft.publish(path, archive.jsonl)
  return rescued
end

---@param archive Archive
---@param on_damage fun(damage: JsonlDamage)
---@return Page
local function render_anew(archive, on_damage)
  local source = { path = archive.jsonl }
  local header = log.header(source)
  local path = draft.create(archive.markdown, transcript.head(header))
  local ok, result = failure.try(function()
    local progress = transcript.write(source, header, { markdown = path, on_damage = on_damage })
    draft.publish(path, archive.markdown)
    return progress
  end)
  if not ok then
    draft.discard(path)
    error(result, 0)
  end
  return { stamp = "", header = header, progress = result }
end

---Brings session.md level with the JSONL, by appending if it is still as `page` says.
---@param archive Archive
---@param page Page?
---@return Page
---@return string? complaint about a line that got no block
function writer.render(archive, page)
  local source, complaint = { path = archive.jsonl }, nil
  ---@param damage JsonlDamage
  local function on_damage(damage)
    complaint = ("%s: line %d %s, so session.md omits it"):format(
      source.path,
      damage.line,
      damage.problem
    )
  end

  if page and page.stamp == fs.stamp(archive.markdown) then
    local order = { markdown = archive.markdown, after = page.progress, on_damage = on_damage }
    page.progress = transcript.write(source, page.header, order)
  else
    page = render_anew(archive, on_damage)
  end
  page.stamp = fs.stamp(archive.markdown) or ""
  return page, complaint
end

return writer
