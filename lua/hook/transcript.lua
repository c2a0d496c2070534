-- What a host has logged since a hook, which shows what has really gone to the model.
local fs = require("base.fs")
local snapshot = require("workspace.snapshot")
local stat = require("core.stat")
local text = require("base.text")

local transcript = {}

local MAX_BYTES = 4 * 1024 * 1024 -- read while a hook waits

---@param session Session
---@return integer offset of the end of its transcript
function transcript.mark(session)
  return snapshot.size(session.transcript and stat.version(session.transcript) or false)
end

---@param session Session
---@param mark integer
---@return string[]? lines nil if the host keeps no transcript that can be read
function transcript.lines_since(session, mark)
  local bytes = math.min(transcript.mark(session) - mark, MAX_BYTES)
  local part = session.transcript and fs.read_part(session.transcript, mark, math.max(bytes, 1))
  return part and text.lines(part)
end

return transcript
