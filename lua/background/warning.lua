-- Tells the person why a hook could not do its work: once for each session and cause.
local clock = require("base.clock")
local digest = require("core.digest")
local failure = require("base.failure")
local filepath = require("base.filepath")
local files = require("core.files")
local fs = require("base.fs")
local hook_warnings = require("hosts.hooks.warnings")
local json = require("base.json")
local places = require("background.places")
local state = require("place.state")
local text = require("base.text")
local uv = require("luv")
local wire = require("background.wire")

---@class Trouble
---@field cause string a key of SENTENCES
---@field detail? string

local warning = {}

local MARKS_KEPT = 200
local DETAIL_CHARS = 300

local SENTENCES = {
  arguments = "Watchkeep's hook was given wrong arguments, and did nothing. "
    .. "Run `watchkeep install` to mend its command line.",
  input = "Watchkeep's hook was not given one whole JSON object as its input, and did nothing. "
    .. "Run `watchkeep doctor`.",
  unstartable = "Watchkeep cannot start its background engine, so this session goes unwatched.",
  crashing = "Watchkeep's background engine has crashed, and this session goes unwatched until it "
    .. "runs again. Run `watchkeep doctor`.",
  crashed = "Watchkeep's background engine had crashed, and was restarted. Nothing stored is lost.",
  silent = "Watchkeep's background engine did not answer in time, so the session went on without "
    .. "it. If it stays silent, it will be replaced.",
  replaced = "Watchkeep's background engine was frozen, and was replaced. Nothing stored is lost.",
  fault = "Watchkeep could not answer a hook, so the session went on without it.",
}
local SAME_CAUSE = { crashing = "crashed", replaced = "silent" }

---@param path string
---@return boolean? is_new nil if it cannot be made
local function make_mark(path)
  local fd, _, code = files.open(path, "wx")
  if fd then
    uv.fs_close(fd)
    return true
  elseif code == "EEXIST" then
    return false
  end
  return nil
end

---@param name string
---@return boolean? is_new
local function mark_in_state_folder(name)
  local folder = places.file("warned")
  if not filepath.is_absolute(folder) then
    return nil
  end
  failure.check(fs.make_folder(folder, { private = true, unsynced = true }))
  state.prune(folder, MARKS_KEPT)
  return make_mark(folder .. "/" .. name)
end

---The state folder may be the trouble, and then the temporary folder serves.
---@param key string
---@return boolean? is_first nil if that cannot be remembered
local function is_first_time(key)
  local name = digest.sha256(key):sub(1, 24)
  local ok, is_new = failure.try(mark_in_state_folder, name)
  if ok and is_new ~= nil then
    return is_new
  end
  local temporary = uv.os_tmpdir()
  return temporary and make_mark(filepath.native(temporary) .. "/watchkeep-warned-" .. name)
end

---@param output string? what the hook would print otherwise
---@param trouble Trouble
---@param host string?
---@param input string
---@return string? output
function warning.add(output, trouble, host, input)
  local occasion = hook_warnings.occasion(input)
  if not occasion.is_shown then
    return output
  end
  -- Input that names no session is warned of once a day in each folder.
  local session = occasion.session or ("%s %s"):format(clock.date(), filepath.cwd())
  local cause = SAME_CAUSE[trouble.cause] or trouble.cause
  local is_first = is_first_time(("%s %s %s"):format(host, cause, session))
  if is_first == false or (is_first == nil and not occasion.is_start) then
    return output
  end
  local said = SENTENCES[trouble.cause] or SENTENCES.fault
  if trouble.detail then
    local detail = text.printable_line(trouble.detail)
    said = ("%s The cause: %s"):format(said, text.ellipsize(detail, DETAIL_CHARS))
  end
  return json.encode(hook_warnings.add(wire.decode(output) or {}, said))
end

return warning
