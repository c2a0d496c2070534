-- What the entries of one path say: its changes, each once, and who made a state of the file.
local clock = require("base.clock")
local tables = require("base.tables")

local history = {}

---@param a string?
---@param b string?
---@return boolean
local function differ(a, b)
  return a ~= nil and b ~= nil and a ~= b
end

---Two writes within one tick of the clock can leave the same version, so digests count too.
---@param changes RecordEntry[]
---@param version FileVersion?
---@param digest string?
---@return integer? position of the change that left this very version
local function position_of(changes, version, digest)
  for position = version and #changes or 0, 1, -1 do
    local change = changes[position]
    if change.version == version and not differ(change.digest, digest) then
      return position
    end
  end
  return nil
end

---@param changes RecordEntry[]
---@param entry RecordEntry
---@return integer? position of the change that `entry` tells of again
local function position_of_twin(changes, entry)
  local latest = changes[#changes]
  if entry.version then
    return position_of(changes, entry.version, entry.digest)
  elseif not latest or differ(latest.session, entry.session) then
    return nil
  elseif entry.version == false then
    return latest.version == false and #changes or nil
  end
  return entry.digest and entry.digest == latest.digest and #changes or nil
end

---The first to claim a change is its author.
---@param change RecordEntry
---@param twin RecordEntry
---@return RecordEntry
local function joined(change, twin)
  if twin.session and not change.session then
    return tables.merge({ digest = change.digest }, twin, { order = change.order })
  elseif twin.session == change.session then
    return tables.merge(twin, change)
  end
  return tables.merge({ digest = twin.digest }, change)
end

---@param entries RecordEntry[] of one path; it sorts them
---@param first "order"|"time" what to go by; `order` can be compared only within one record
---@return RecordEntry[] changes oldest first
function history.of(entries, first)
  local second = first == "order" and "time" or "order"
  table.sort(entries, function(a, b)
    if a[first] ~= b[first] then
      return a[first] < b[first]
    end
    return a[second] < b[second]
  end)
  local changes = {}
  for _, entry in ipairs(entries) do
    local position = position_of_twin(changes, entry)
    changes[position or #changes + 1] = position and joined(changes[position], entry) or entry
  end
  return changes
end

---Whether the file has had content that the record cannot place before its latest change.
---@param changes RecordEntry[]
---@param since string?
---@return boolean
local function may_have_changed_back(changes, since)
  if not differ(changes[#changes].from, since) then
    return false
  end
  for _, change in ipairs(changes) do
    if change.digest == since or change.from == since then
      return false
    end
  end
  return true
end

---@param version FileVersion?
---@return string? device_and_number
local function identity_of(version)
  return version and version:match("^%d+:%d+:") or nil
end

---Whether the latest change accounts for a state that no entry has the version of: the file is
---still gone, or only its times or its mode have changed.
---@param changes RecordEntry[]
---@param version FileVersion?
---@param digest string?
---@param since string? a digest that the file is known to have had
---@return boolean
local function still_stands(changes, version, digest, since)
  local latest = changes[#changes]
  if not latest or may_have_changed_back(changes, since) then
    return false
  elseif version == false then
    return latest.version == false
  end
  return digest ~= nil
    and digest == latest.digest
    and not differ(identity_of(version), identity_of(latest.version))
end

---@param changes RecordEntry[]
---@param entry RecordEntry
---@return boolean is_news whether it is worth a line
function history.gains_by(changes, entry)
  local change = changes[position_of_twin(changes, entry)]
  if not change then
    return entry.session ~= nil
      or entry.rewritten
      or entry.action == "created"
      or not still_stands(changes, entry.version, entry.digest, entry.from)
  end
  for key, value in pairs(joined(change, entry)) do
    if change[key] ~= value then
      return true
    end
  end
  return false
end

---Whether it is a session's deletion of a file that was there again later.
---@param change RecordEntry?
---@param present_at number epoch milliseconds
---@return boolean
function history.is_outlived(change, present_at)
  if not (change and change.session and change.version == false) then
    return false
  end
  return change.time < present_at and present_at <= clock.now()
end

---@param changes RecordEntry[] of which the last is the writer's
---@param since string?
---@return boolean
local function shows_others(changes, since)
  local writer = changes[#changes]
  if not since then
    return writer.mixed == true
  end
  local others, earliest_own = false, writer
  for position = #changes, 1, -1 do
    local change, before = changes[position], changes[position - 1] or {}
    others = others or change.session ~= writer.session
    if change.from == since then
      return others
    end
    earliest_own = others and earliest_own or change
    others = others or change.mixed or differ(change.from, before.digest)
    if before.digest == since then
      return others
    end
  end
  -- No entry has `since`. The writer began from something else, unless its first are out of reach.
  local is_cut_short = earliest_own == changes[1] and earliest_own.order > 1
  return (earliest_own.from ~= nil and not is_cut_short) or earliest_own.mixed == true
end

---@param changes RecordEntry[]
---@param version FileVersion
---@param digest string?
---@param since string?
---@return RecordEntry? writer
---@return boolean? others
function history.writer(changes, version, digest, since)
  local position = position_of(changes, version, digest)
  if position and changes[position].session then
    changes = tables.first(changes, position)
  else
    if position and not changes[position].digest then
      -- Whoever entered it had not read the file, and could not tell a touch from a change.
      changes = tables.first(changes, position - 1)
    elseif position then
      return nil
    end
    if not (still_stands(changes, version, digest, since) and changes[#changes].session) then
      return nil
    end
  end
  return changes[#changes], shows_others(changes, since)
end

return history
