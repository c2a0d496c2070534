-- The lines of one change record by name, kept up to date by following the ends of its files.
local core_files = require("core.files")
local files = require("workspace.record.files")
local fs = require("base.fs")
local holders = require("place.holders")
local line = require("workspace.record.line")
local tables = require("base.tables")
local text = require("base.text")
local uv = require("luv")

---What has been read of one file, whichever name it has by now.
---@class RecordPart
---@field lines table<string, string[]> by name, oldest first
---@field offset integer just past its last whole line
---@field ending string the bytes before that
---@field inode? integer
---@field stamp? string as it was when last read

---@class RecordIndex
---@field holder Holder
---@field private parts RecordPart[]
---@field private unwritten table<string, RecordPart> what the disk would not take, by stream
local Index = {}
Index.__index = Index

local ENDING_BYTES = 256

---@return RecordPart
local function new_part()
  return { lines = {}, offset = 0, ending = "" }
end

---@param part RecordPart
---@param lines string[]
local function take_in(part, lines)
  for _, written in ipairs(lines) do
    local name = line.name(written)
    if name then
      part.lines[name] = part.lines[name] or {}
      table.insert(part.lines[name], written)
    end
  end
end

---A new file may get the number of one that was rotated away, so its content is compared too.
---@param parts RecordPart[]
---@param fd integer
---@param inode integer
---@return RecordPart?
local function part_for(parts, fd, inode)
  for _, part in ipairs(parts) do
    local start = part.offset - #part.ending
    if part.inode == inode and start > 0 and uv.fs_read(fd, #part.ending, start) == part.ending then
      return part
    end
  end
  return nil
end

---@param parts RecordPart[]
---@param fd integer
---@param max_bytes integer
---@return RecordPart?
local function read_on(parts, fd, max_bytes)
  local stat = uv.fs_fstat(fd)
  if not stat or stat.type ~= "file" then
    return nil
  end
  local part = part_for(parts, fd, stat.ino) or new_part()
  local start = math.max(part.offset, stat.size - max_bytes)
  local added = uv.fs_read(fd, math.max(1, stat.size - start), start)
  if not added then
    return nil
  end
  local lines = text.lines(added)
  -- A line without its end may still be on its way.
  local unfinished = not text.ends_with(added, "\n") and table.remove(lines) or ""
  local whole = #added - #unfinished
  take_in(part, lines)
  local before = start == part.offset and part.ending or ""
  part.ending = (before .. added:sub(math.max(1, whole - ENDING_BYTES), whole)):sub(-ENDING_BYTES)
  part.offset, part.inode = start + whole, stat.ino
  return part
end

---@param parts RecordPart[]
---@param path string
---@param max_bytes integer
---@return RecordPart?
local function follow(parts, path, max_bytes)
  local stamp = fs.stamp(path)
  if not stamp then
    return nil
  end
  for _, part in ipairs(parts) do
    if part.stamp == stamp then
      return part
    end
  end
  local fd = core_files.open_to_read(path)
  if not fd then
    return nil
  end
  local part = read_on(parts, fd, max_bytes)
  uv.fs_close(fd)
  if part then
    part.stamp = stamp
  end
  return part
end

---@param holder Holder
---@return RecordIndex
function Index.new(holder)
  return setmetatable({ holder = holder, parts = {}, unwritten = {} }, Index)
end

---Takes in what any process has added.
function Index:refresh()
  local parts = {}
  for _, stream in ipairs({ files.streams(self.holder) }) do
    -- In this order, a rotation between the two shows one file twice, and hides none.
    local current = follow(self.parts, stream.current, stream.max_bytes)
    local older = follow(self.parts, stream.older, stream.max_bytes)
    tables.extend(parts, { older })
    tables.extend(parts, { current ~= older and current or nil })
    tables.extend(parts, { self.unwritten[stream.current] })
  end
  self.parts = parts
end

---Keeps lines that could not be stored, so that this process at least knows them.
---@param stream RecordStream
---@param lines string[]
function Index:keep_unwritten(stream, lines)
  local part = self.unwritten[stream.current]
  if not part or part.offset >= stream.full_bytes then
    part = new_part()
  end
  take_in(part, lines)
  part.offset = part.offset + #table.concat(lines)
  self.unwritten[stream.current] = part
end

---@param path string
---@param most integer of each file's lines for it, the latest
---@return RecordEntry[]
function Index:entries_of(path, most)
  local name, entries = holders.name(self.holder, path), {}
  for _, part in ipairs(self.parts) do
    for _, written in ipairs(tables.last(part.lines[name] or {}, most)) do
      entries[#entries + 1] = line.decode(written, path)
    end
  end
  return entries
end

---@return table<string, true> paths
function Index:paths()
  local paths = {}
  for _, part in ipairs(self.parts) do
    for name in pairs(part.lines) do
      paths[holders.path(self.holder, name)] = true
    end
  end
  return paths
end

return Index
