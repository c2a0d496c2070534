-- A host that keeps its own log adds to it, and may prune or rewrite it. So its archive is never
-- replaced by that log: it gains the records that it lacks.
local digest = require("core.digest")
local failure = require("base.failure")
local json = require("base.json")

local growth = {}

local KEY_DIGITS = 16

---@param host Host
---@param line string
---@return integer
local function key_of(host, line)
  local identity = host.record_key and host.record_key(line) or line
  return (failure.check(tonumber(digest.sha256(identity):sub(1, KEY_DIGITS), 16)))
end

---Holds nothing in memory for as long as the other log has the same lines in the same order.
---@param archive JsonlReader at its start
---@param host Host
---@return fun(line: string): boolean is_lacking to be asked of each record of another log, in order
function growth.comparer(archive, host)
  local unmatched ---@type table<integer, integer>? how many records of each key
  archive:next() -- its header
  return function(line)
    if not unmatched then
      local own = archive:next()
      if own == line or not own then
        return not own
      end
      unmatched = {}
      while own do
        local key = key_of(host, own)
        unmatched[key], own = (unmatched[key] or 0) + 1, archive:next()
      end
    end
    local key = key_of(host, line)
    local count = unmatched[key] or 0
    unmatched[key] = count > 1 and count - 1 or nil
    return count == 0
  end
end

---Records of two forms cannot be matched, so mixing them would tell the conversation twice.
---@param archived SessionHeader
---@param other SessionHeader
---@return boolean
function growth.is_possible(archived, other)
  return archived.host == other.host
    and not archived.is_native
    and json.encode(archived.details or {}) == json.encode(other.details or {})
end

---@param host Host
---@param old JsonlReader an archive
---@param new JsonlReader another of the same session
---@return boolean
function growth.holds_every_record(host, old, new)
  local is_lacking = growth.comparer(new, host)
  old:next() -- its header
  for line in old.next, old do
    if is_lacking(line) then
      return false
    end
  end
  return true
end

return growth
