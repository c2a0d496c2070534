-- The files of one change record. Lines are appended without a lock, and a full file is renamed
-- whole, so a line that races with that lands in the older generation and is not lost.
local filepath = require("base.filepath")
local fs = require("base.fs")
local holders = require("place.holders")
local state = require("place.state")
local uv = require("luv")

---@class RecordStream
---@field current string
---@field older string
---@field full_bytes integer at which it is rotated
---@field max_bytes integer at which it takes no more, because rotating fails

local files = {}

local LAG = 3 -- how many times its size a file may reach while it waits to be rotated

---@param holder Holder
---@param name string
---@param full_bytes integer
---@return RecordStream
local function stream_of(holder, name, full_bytes)
  local stem = ("%s/changes/%s"):format(holder.state_dir, name)
  return {
    current = stem .. ".jsonl",
    older = stem .. ".older.jsonl",
    full_bytes = full_bytes,
    max_bytes = LAG * full_bytes,
  }
end

---Two, so that a burst of changes with no author cannot push out those that have one.
---@param holder Holder
---@return RecordStream authored
---@return RecordStream unattributed
function files.streams(holder)
  return stream_of(holder, "authored", 1024 * 1024), stream_of(holder, "unattributed", 512 * 1024)
end

---@param stream RecordStream
---@return integer
local function size_of(stream)
  return (uv.fs_stat(stream.current) or { size = 0 }).size
end

---@param stream RecordStream
---@return boolean
function files.is_full(stream)
  return size_of(stream) >= stream.full_bytes
end

---Neither syncs nor waits.
---@param holder Holder
---@param stream RecordStream
---@param lines string[]
---@return true?, string? message
function files.append(holder, stream, lines)
  local made, problem = holders.make_folder(holder, filepath.parent(stream.current))
  if not made then
    return nil, problem
  elseif size_of(stream) >= stream.max_bytes then
    return nil, stream.current .. " is full, and has not been rotated"
  end
  return fs.log_line(stream.current, table.concat(lines, "\n"))
end

---Makes what was appended durable, and rotates a full file. It blocks.
---@param stream RecordStream
function files.tend(stream)
  if files.is_full(stream) then
    local held <close> = state.lock(stream.current)
    if held and files.is_full(stream) then
      fs.rename(stream.current, stream.older)
    end
  end
  for _, path in ipairs({ stream.current, stream.older }) do
    if fs.kind(path) == "file" then
      fs.append(path, "", { private = true, shared = true })
    end
  end
  holders.sync_folder(filepath.parent(stream.current))
end

return files
