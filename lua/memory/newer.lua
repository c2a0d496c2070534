-- Which entries are newer than a conversation, so that an old statement cannot overturn them.
local clock = require("base.clock")
local document = require("memory.document")
local sources = require("memory.sources")
local tables = require("base.tables")
local tuning = require("policy.tuning")

local newer = {}

local KEPT = 500

---Remembers when the talk behind a pass's entries took place, which may be long before the pass.
---@param book Ledger
---@param done Patch
---@param time number of that talk; 0 if there was none
function newer.note(book, done, time)
  for _, operation in ipairs(tables.joined(done.add, done.revise)) do
    table.insert(book.learned, { id = document.id_of(operation.text), time = time })
  end
  book.learned = tables.last(book.learned, KEPT)
end

---@param project Project
---@param book Ledger
---@param entries Entry[]
---@return fun(id: string, time: number): boolean is_newer than a conversation that ended then
function newer.judge(project, book, entries)
  local learned, by_id, stored_at = tables.by_key(book.learned, "id"), document.by_id(entries), {}
  local margin_ms = tuning.memory(project).same_sitting_ms
  return function(id, time)
    if learned[id] then
      return learned[id].time > time
    elseif not by_id[id] or time + margin_ms > clock.now() then
      return false
    end
    stored_at[id] = stored_at[id] or (sources.read(project, by_id[id]) or {}).time or ""
    return stored_at[id] > clock.iso(math.floor(time + margin_ms))
  end
end

return newer
