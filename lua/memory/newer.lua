-- Which entries are newer than a conversation, so that an old statement cannot overturn them.
local document = require("memory.document")
local tables = require("base.tables")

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

---@param book Ledger
---@param time number of a conversation's last message
---@return table<string, true> ids
function newer.than(book, time)
  local ids = {}
  for _, entry in ipairs(book.learned) do
    ids[entry.id] = entry.time > time or nil
  end
  return ids
end

return newer
