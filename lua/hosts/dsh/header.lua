-- The first line of a log of DSH's.
local clock = require("base.clock")
local json = require("base.json")
local jsonl = require("core.jsonl")
local text = require("base.text")
local time = require("hosts.time")

local header = {}

local MAX_FIELD_BYTES = 65536

---@param line string
---@param key string
---@return any
local function field(line, key)
  local value = jsonl.pick(line, key)
  return value and #value <= MAX_FIELD_BYTES and json.decode(value)
end

---@param line string
---@return HeaderFields? fields nil if the line is no header
function header.read(line)
  if jsonl.pick(line, "type") ~= '"session"' then
    return nil
  end
  return {
    id = field(line, "id"),
    started = time.read(field(line, "createdAt")) or field(line, "timestamp"), -- the latter is pi's
    cwd = field(line, "cwd"),
    version = field(line, "version"),
    parent = field(line, "parentSession"),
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
    '"createdAt":' .. (time.read(fields.createdAt) or clock.now()),
    '"cwd":' .. json.encode(fields.cwd),
    '"isSeeded":' .. json.encode(fields.isSeeded == true),
  }
  for _, key in ipairs({ "parentSession", "origin", "agentPreset" }) do
    if fields[key] then
      table.insert(members, ('"%s":%s'):format(key, json.encode(fields[key])))
    end
  end
  return "{" .. table.concat(members, ",") .. "}\n"
end

return header
