-- How the skills of one home stand, and how they stood at the last look. It blocks.
local bundle = require("skills.bundle")
local failure = require("base.failure")
local format = require("skills.format")
local fs = require("base.fs")
local homes = require("skills.homes")
local library = require("skills.library")
local log = require("base.log")
local state = require("place.state")
local uv = require("luv")

---One skill in one home.
---@class SkillEntry
---@field name string of its folder, or of its file without .md
---@field path string of that
---@field file string with its text
---@field stamp string
---@field digest string
---@field copied? string the digest of what it is a copy of
---@field is_known boolean it was there at some earlier look
---@field is_touched boolean a file has been written since the last look
---@field is_new boolean its content differs from that at the last look
---@field is_lent? boolean it is a linked worktree's own, and has been put on the shelf from there

---How a home's skills stood at the last look, by name. One that has gone since stays listed.
---@alias SkillLooks table<string, { stamp: string, digest: string, own: boolean, lent: boolean? }>

local survey = {}

local WARN_EVERY_MS = 600000

---A skill that is a link means nothing in another checkout, and is left out.
---@param home Project
---@param looks SkillLooks
---@return table<string, SkillEntry> by name
local function entries_in(home, looks)
  local entries = {}
  for _, place in ipairs(library.places(home)) do
    local path, last = library.entry_of(home, place.path), looks[place.name] or {}
    local is_plain = fs.realpath(place.path) == place.path and fs.kind(place.path) == "file"
    if is_plain and format.is_name(place.name) and not entries[place.name] then
      local ok, problem = failure.try(function()
        local stamp = bundle.stamp(path)
        local digest = stamp == last.stamp and last.digest or bundle.digest(bundle.read(path))
        entries[place.name] = {
          name = place.name,
          path = path,
          file = place.path,
          stamp = stamp,
          digest = digest,
          copied = bundle.mark_of(path),
          is_known = last.digest ~= nil,
          is_touched = stamp ~= last.stamp,
          is_new = digest ~= last.digest,
          is_lent = last.lent,
        }
      end)
      if not ok then -- it would fill errors.log at every turn
        log.rarely(path, WARN_EVERY_MS, "a skill is not shared between worktrees: %s", problem)
      end
    end
  end
  return entries
end

---@param project Project
---@param home Project
---@return { entries: table<string, SkillEntry>, looks: SkillLooks, record: string }
function survey.look_at(project, home)
  local record = homes.looks_path(project, home)
  local looks = state.read(record) or {}
  return { entries = entries_in(home, looks), looks = looks, record = record }
end

---@param looks SkillLooks
---@param entry SkillEntry
function survey.note(looks, entry)
  looks[entry.name] =
    { stamp = entry.stamp, digest = entry.digest, own = not entry.copied, lent = entry.is_lent }
end

---A merge, `git add -f` or `git init` can make a copy a skill of its own.
---@param entry SkillEntry
---@return boolean
function survey.is_still_copy(entry)
  if not (library.is_tracked(entry.file) or uv.fs_lstat(entry.path .. "/.git")) then
    return true
  elseif not library.is_tracked(entry.path .. "/.gitignore") then
    bundle.mark(entry.path, nil)
  end
  entry.copied = nil
  return false
end

return survey
