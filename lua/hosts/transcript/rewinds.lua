-- A log only grows, so it keeps what a person has taken back. This tells those lines from the
-- conversation that goes on.
local failure = require("base.failure")
local hosts = require("hosts")
local jsonl = require("core.jsonl")

---Lines that are no part of the conversation that goes on.
---@class LineRange
---@field first integer
---@field last integer
---@field is_repeat? boolean they were not abandoned, but logged a second time

local rewinds = {}

---Reads the whole log, if its host has rewinds. Blocks.
---@param path string a plain log
---@param header SessionHeader its own
---@return LineRange[] ascending
function rewinds.abandoned(path, header)
  local host = hosts.named(header.host)
  if not host.rewinds then
    return {}
  end
  local reader <close> = failure.check(jsonl.open(path, { keys = host.keys }))
  return host.rewinds.abandoned(function()
    local line, kind, number = reader:next()
    return line, kind, number
  end, header)
end

---@param ranges LineRange[] ascending
---@return fun(number: integer): LineRange? range_of to be asked in ascending order
function rewinds.lookup(ranges)
  local index = 1
  return function(number)
    while ranges[index] and ranges[index].last < number do
      index = index + 1
    end
    local range = ranges[index]
    return range and range.first <= number and range or nil
  end
end

return rewinds
