-- The first line of a log of DSH's.
local clock = require("base.clock")
local json = require("base.json")
local jsonl = require("core.jsonl")
local text = require("base.text")
local time = require("hosts.time")

local header = {}

header.HINT = '"type":"session"'

---@param line string
---@return boolean
function header.recognise(line)
  return jsonl.pick(line, "type") == '"session"'
end

---@param field fun(key: string): any
---@return HeaderFields
function header.read(field)
  return {
    id = field("id"),
    started = field("createdAt"),
    cwd = field("cwd"),
    version = field("version"),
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
