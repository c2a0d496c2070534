-- The blocking half of archiving a live session. Each function is a job.
local async = require("base.async")
local draft = require("archive.draft")
local failure = require("base.failure")
local fs = require("base.fs")
local growth = require("archive.growth")
local handle = require("base.handle")
local jsonl = require("core.jsonl")
local log = require("hosts.log")
local rescue = require("archive.rescue")
local store = require("archive.store")
local transcript = require("archive.transcript")
local uv = require("luv")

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

---@param source string
---@param target string gains its lines, and is synced
---@param sift? fun(line: string, kind: string?, number: integer): string?
local function copy_lines(source, target, sift)
  local reader <close> = failure.check(jsonl.open(source))
  local file <close> = handle.open(target, "r+")
  reader:transcribe({ copy = file.fd, events = 0, sift = sift, on_damage = function() end })
  failure.check(uv.fs_fsync(file.fd))
end

---Removes the half of a line that a killed engine may have left.
---@param path string
local function end_with_whole_line(path)
  if fs.read_end(path, 1) == "\n" then
    return
  end
  local reader <close> = failure.check(jsonl.open(path, { types = {} }))
  reader:next()
  local file <close> = handle.open(path, "r+")
  failure.check(uv.fs_ftruncate(file.fd, (reader:position())))
  if fs.read_end(path, 1) ~= "\n" then
    failure.check(fs.append(path, "\n"))
  end
end

---@param archive Archive
---@param path string a draft
---@param host Host
local function add_lacking(archive, path, host)
  end_with_whole_line(archive.jsonl)
  local stamp, lacking = fs.stamp(archive.jsonl), draft.create(archive.jsonl, "")
  local _ <close> = async.finally(function()
    draft.discard(lacking)
  end)
  local archived <close> = failure.check(jsonl.open(archive.jsonl))
  local is_lacking = growth.comparer(archived, host)
  copy_lines(path, lacking, function(line, _, number)
    return number > 1 and is_lacking(line) and line or nil
  end)
  failure.check(fs.stamp(archive.jsonl) == stamp, archive.jsonl .. " changed while it was read")
  copy_lines(lacking, archive.jsonl)
end

---A transcript may have been cut short or replaced, so its archive only gains what it lacks.
---@param archive Archive
---@param path string the draft
---@return string? stamp
---@return string? rescued a report, if the earlier JSONL was kept aside
function writer.publish_log(archive, path)
  local host, header = log.host_of(path)
  local _, archived = log.host_of(archive.jsonl)
  local rescued
  if host.sift and header and archived and growth.is_possible(archived, header) then
    add_lacking(archive, path, host)
  else
    rescued = rescue.keep_if_unique(archive.jsonl, path)
    draft.publish(path, archive.jsonl)
  end
  return fs.stamp(archive.jsonl), rescued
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
