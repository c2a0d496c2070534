-- The first line of a session log.
local clock = require("base.clock")
local failure = require("base.failure")
local json = require("base.json")
local jsonl = require("core.jsonl")
local text = require("base.text")

---@class SessionHeader
---@field id string
---@field started integer epoch milliseconds
---@field cwd? string
---@field version? integer the log's format

---@class LogSource
---@field path string
---@field format? "plain"|"zstd"|"zip"
---@field entry? string

local header = {}

local YEAR_10000 = 253402300800000
local MAX_FIELD_BYTES = 65536

---@param year integer
---@param month integer
---@param day integer
---@return integer
local function days_since_1970(year, month, day)
  -- Years start in March here, which puts the leap day last.
  year, month = year - (month < 3 and 1 or 0), (month + 9) % 12
  local leap_days = year // 4 - year // 100 + year // 400
  return year * 365 + leap_days + (153 * month + 2) // 5 + day - 719469
end

---@param iso string a date, or a date and time; UTC unless it has an offset
---@return number? epoch_ms
local function parse_iso(iso)
  local date, rest = iso:match("^(%d%d%d%d%-%d%d%-%d%d)(.*)$")
  local hour, minute, second, zone = (rest == "" and "T00:00" or rest or ""):match(
    "^[T ]([0-2]%d):([0-5]%d):?([%d.]*)(.*)$"
  )
  local sign, zone_hour, zone_minute = (zone or "")
    :gsub("^Z?$", "+0000")
    :match("^([+-])(%d%d):?(%d%d)$")
  local seconds = tonumber("0" .. (second or ""))
  if not (hour and sign and seconds) then
    return nil
  end
  local year, month, day = date:match("(%d+)%-(%d+)%-(%d+)")
  local midnight = days_since_1970(year + 0, month + 0, day + 0) * 86400000
  local minutes = hour * 60 + minute - (sign .. "1") * (zone_hour * 60 + zone_minute)
  return clock.date(midnight) == date and midnight + minutes * 60000 + seconds * 1000 + 0.5 or nil
end

---@param value any
---@return integer? epoch_ms
local function time_of(value)
  local time = type(value) == "string" and parse_iso(value) or value
  return type(time) == "number" and time >= 0 and time < YEAR_10000 and math.floor(time) or nil
end

---Throws unless the log starts with a header.
---@param source LogSource
---@return SessionHeader
function header.read(source)
  local options = { format = source.format, entry = source.entry, torn = true }
  local reader <close> = failure.check(jsonl.open(source.path, options))
  local line, kind, number = reader:next()
  if not line then
    failure.raise("the log is empty")
  end
  ---@cast line string
  local valid, problem = jsonl.validate(line)
  if not line:find("^%s*{") then
    failure.raise(
      "unknown format: line %d %s; give a .jsonl, .jsonl.zstd or .zip log",
      number,
      problem
    )
  elseif not valid and line:find("}\r{", 1, true) then
    failure.raise("its lines end in CR alone; save it with LF or CRLF line ends")
  elseif not valid then
    failure.raise("line %d %s, and must be the session's header", number, problem)
  elseif kind ~= "session" then
    failure.raise('line %d is not a session header, which has "type":"session"', number)
  end

  ---@param key string
  local function field(key)
    local value = jsonl.pick(line, key)
    return value and #value <= MAX_FIELD_BYTES and json.decode(value) or nil
  end
  local id, cwd, version = field("id"), field("cwd"), field("version")
  if type(id) ~= "string" or id == "" then
    failure.raise('line %d needs an "id" that is a string and not empty', number)
  end
  return {
    id = id,
    started = time_of(field("createdAt")) or time_of(field("timestamp")) or clock.now(),
    cwd = type(cwd) == "string" and cwd ~= "" and cwd or nil,
    version = math.type(version) == "integer" and version or nil,
  }
end

---The header of a live session. The order of its keys is part of the format.
---@param id string
---@param fields table as the host gave them
---@return string line
function header.render(id, fields)
  local members = {
    '"type":"session","harness":"dsh"',
    '"id":' .. text.quote(id),
    '"version":' .. json.encode(fields.version or 0),
    '"createdAt":' .. (time_of(fields.createdAt) or clock.now()),
    '"cwd":' .. json.encode(fields.cwd),
    '"isSeeded":' .. json.encode(fields.isSeeded == true),
  }
  for _, key in ipairs({ "parentSession", "origin", "agentPreset" }) do
    members[#members + 1] = fields[key] and ('"%s":%s'):format(key, json.encode(fields[key])) or nil
  end
  return "{" .. table.concat(members, ",") .. "}\n"
end

return header
