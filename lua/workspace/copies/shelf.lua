-- The folder of one holder's copies. A copy is one file: a line of JSON, and then the bytes. Its
-- name says its place in the order, and whether its call is known to have destroyed the original.
local clock = require("base.clock")
local digest = require("core.digest")
local filepath = require("base.filepath")
local fs = require("base.fs")
local holders = require("place.holders")
local json = require("base.json")
local tables = require("base.tables")
local uv = require("luv")

---@class KeptCopy
---@field file string where it is stored
---@field path string of the original
---@field serial integer microseconds, raised to be above those before it
---@field time integer epoch milliseconds
---@field mode integer
---@field bytes integer
---@field digest string
---@field host? string
---@field session? string whose call it was taken for
---@field is_settled boolean

---@alias CopyState "taken"|"kept"|"minor" the last is kept too, but is most likely a by-product

local shelf = { MIB = 1024 * 1024 }

local STATES = tables.set({ "taken", "kept", "minor" })
local MAX_HEAD_BYTES = 16384
local DAY_MS = 24 * 60 * 60 * 1000
local ABANDONED_AFTER_MS = 10 * 60 * 1000

---@param holder Holder
---@return string
function shelf.of(holder)
  return holder.state_dir .. "/copies"
end

---@param file string
---@return integer? serial nil if that is no copy
---@return CopyState? state
local function parse_name(file)
  local digits, state = filepath.name(file):match("^(%d+)%-%x+%.(%l+)$")
  if not STATES[state] then
    return nil
  end
  return math.tointeger(tonumber(digits)), state
end

---@param folder string
---@return integer serial above all that are there, even if the clock has been set back
function shelf.next_serial(folder)
  local seconds, microseconds = uv.gettimeofday()
  local serial = seconds * 1000000 + microseconds
  for _, name in ipairs(fs.list(folder)) do
    serial = math.max(serial, (parse_name(name) or 0) + 1)
  end
  return serial
end

---It does not sync.
---@param holder Holder
---@param serial integer
---@param facts { path: string, mode: integer, host: string?, session: string? }
---@param content string
---@return string? file
---@return string? message
function shelf.put(holder, serial, facts, content)
  local head = json.encode(tables.merge(facts, {
    path = holders.name(holder, facts.path),
    time = clock.now(),
    bytes = #content,
    digest = digest.sha256(content),
  }))
  if #head >= MAX_HEAD_BYTES then
    return nil, "its path is too long"
  end
  local file = ("%s/%017d-%s.taken"):format(shelf.of(holder), serial, digest.uuid():sub(1, 8))
  local ok, message = holders.make_folder(holder, shelf.of(holder))
  if ok then
    ok, message = fs.replace(file, head .. "\n" .. content, { private = true, unsynced = true })
  end
  return ok and file, message
end

---Makes a copy's content durable, but not its name.
---@param file string from `put`
---@return true?, string? message
function shelf.sync(file)
  if not fs.kind(file) then
    return nil, file .. " is gone"
  end
  return fs.append(file, "", { private = true, shared = true })
end

---Syncs a copy and marks it as kept. The folder is left for the caller to sync.
---@param file string from `put`
---@param state "kept"|"minor"
---@return string? kept_file
---@return string? message
function shelf.keep(file, state)
  local kept = file:gsub("%.taken$", "." .. state)
  local ok, message = shelf.sync(file)
  if ok then
    ok, message = fs.rename(file, kept)
  end
  return ok and kept, message
end

---@param holder Holder
---@param file string
---@return KeptCopy? copy nil if it is damaged, or no copy
local function describe(holder, file)
  local serial, state = parse_name(file)
  local start = serial and fs.kind(file) == "file" and fs.read_part(file, 0, MAX_HEAD_BYTES)
  local head = json.decode(start and start:match("^{[^\n]*") or "") or {}
  local is_whole = type(head.path) == "string"
    and type(head.digest) == "string"
    and math.type(head.time) == "integer"
    and math.type(head.mode) == "integer"
    and math.type(head.bytes) == "integer"
  if not is_whole then
    return nil
  end
  return tables.merge(head, {
    file = file,
    path = holders.path(holder, head.path),
    serial = serial,
    is_settled = state ~= "taken",
  })
end

---@param holder Holder
---@return KeptCopy[]
function shelf.list(holder)
  return tables.filter_map(fs.paths_in(shelf.of(holder)), function(file)
    return describe(holder, file)
  end)
end

---@param copy KeptCopy
---@return string? content nil unless it is all there, exactly
function shelf.content(copy)
  local stored = fs.read(copy.file) or ""
  local content = stored:sub((stored:find("\n", 1, true) or 0) + 1)
  return digest.sha256(content) == copy.digest and content or nil
end

---@param file string
---@return number ms
local function age_of(file)
  return clock.now() - (fs.modified_at(file) or math.huge)
end

---@param folder string
---@param states CopyState[] that share one allowance; each has what those before it leave
---@param limits CopyLimits
---@param spared table<string, any> files that stay in any case
local function prune(folder, states, limits, spared)
  local files, count, bytes = fs.paths_in(folder), 0, 0
  for _, state in ipairs(states) do
    for position = #files, 1, -1 do
      local file = files[position]
      local stat = select(2, parse_name(file)) == state and uv.fs_lstat(file)
      if stat then
        count, bytes = count + 1, bytes + stat.size
        local is_surplus = count > limits.count
          or bytes > limits.total_mib * shelf.MIB
          or age_of(file) > limits.days * DAY_MS
        if is_surplus and not spared[file] then
          fs.unlink(file)
        end
      end
    end
  end
end

---These have an allowance of their own, since most are dropped a moment later and must not push
---out one that matters.
---@param folder string
---@param limits CopyLimits
---@param spared table<string, any> files that stay in any case
function shelf.prune_taken(folder, limits, spared)
  prune(folder, { "taken" }, limits, spared)
  for _, file in ipairs(fs.paths_in(folder)) do
    if file:find("%.tmp$") and age_of(file) > ABANDONED_AFTER_MS then
      fs.unlink(file)
    end
  end
end

---@param folder string
---@param limits CopyLimits
---@param spared table<string, any> files that stay in any case
function shelf.prune_settled(folder, limits, spared)
  prune(folder, { "kept", "minor" }, limits, spared)
end

return shelf
