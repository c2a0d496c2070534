-- The background engine's standard error.
local fs = require("base.fs")
local handle = require("base.handle")
local places = require("background.places")
local uv = require("luv")

local log_file = {}

local MAX_BYTES = 256 * 1024

---@return FileHandle
function log_file.open()
  log_file.trim()
  return handle.open(places.file("engine.log"), "a+")
end

---Keeps the newer half of a full log. The file stays the same, since the engine has it open.
function log_file.trim()
  local path = places.file("engine.log")
  local stat = uv.fs_stat(path)
  if stat and stat.size > MAX_BYTES then
    local newer = fs.read_end(path, MAX_BYTES // 2):gsub("^[^\n]*\n?", "", 1)
    local file <close> = handle.open(path, "r+")
    uv.fs_ftruncate(file.fd, 0)
    uv.fs_write(file.fd, newer, 0)
  end
end

return log_file
