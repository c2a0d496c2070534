-- A hook runs a while after its tool, and the file may have changed again. This finds the version
-- that the tool really read or left.
local snapshot = require("workspace.snapshot")
local text = require("base.text")

local observations = {}

local NO_VERSION = "" -- of content that is no longer on disk
local MARK = text.BYTE_ORDER_MARK

---Tools hide line endings and the byte-order mark, and some add a final newline.
---@param content string
---@return string
local function essence(content)
  return (text.clean(content):gsub("\n$", ""))
end

---@param content string
---@param model string the file as it is on disk
---@return string content with that file's line endings and byte-order mark
local function saved_like(content, model)
  content = text.clean(content)
  if model:find("\r\n", 1, true) then
    content = content:gsub("\n", "\r\n")
  end
  return text.starts_with(model, MARK) and MARK .. content or content
end

---@param content string what the tool read or left
---@param now Snapshot
---@return boolean
local function has_changed_from(content, now)
  if now.content and not now.content:find("\0", 1, true) then -- else the tool has decoded it
    return essence(content) ~= essence(now.content)
  end
  return now.version == false
end

---@param file TouchedFile
---@param announced FileVersion? the file's when a read was announced
---@return Observation? observation nil if the file cannot be examined
function observations.of(file, announced)
  local observation = { path = file.path, wrote = file.wrote, partial = file.partial }
  if file.absent then
    observation.absent = true
    return observation
  end
  local now = snapshot.take(file.path)
  if not now then
    return nil
  end
  observation.version = now.version or NO_VERSION
  if announced == now.version then
    return observation
  elseif file.content and has_changed_from(file.content, now) then
    observation.version = NO_VERSION
    observation.content = saved_like(file.content, now.content or "")
  elseif not file.content and announced ~= nil then
    observation.version = announced or NO_VERSION
  end
  return observation
end

return observations
