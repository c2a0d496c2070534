-- How far a feature has read a conversation. A position alone will not do: a host may renumber a
-- closed session's log, though it keeps the order and the times of its landmarks.
local digest = require("core.digest")

---Release 1.0.0 stored only `next`.
---@class Bookmark
---@field next integer the position of the first entry that has not been read
---@field mark? string a digest of the entry before that, to tell whether it is still there
---@field count? integer the landmarks that have been read
---@field latest? number none of them is later than this, in epoch milliseconds

local bookmark = {}

---Not of the record's line, which a host may abridge in one answer and not in another.
---@param entry ConversationEntry
---@return string
local function mark_of(entry)
  local said = entry.message and entry.message.text or ""
  return digest.sha256(table.concat({ entry.position, entry.time, said }, " "))
end

---Moves past one entry.
---@param at Bookmark
---@param entry ConversationEntry
function bookmark.advance(at, entry)
  at.next, at.mark = entry.position + 1, mark_of(entry)
  if entry.is_landmark then
    at.count = at.count and at.count + 1
    at.latest = math.max(at.latest or 0, entry.time)
  end
end

---@param at Bookmark
---@param entry? ConversationEntry the host's first from `at.next - 1` on
---@return boolean
function bookmark.is_intact(at, entry)
  return entry ~= nil and mark_of(entry) == at.mark
end

---Finds the place again. In doubt a message is read twice rather than never.
---@async
---@param lost Bookmark
---@param pages async fun(): MessagePage? the conversation from its start, as it is numbered now
---@return Bookmark
function bookmark.find(lost, pages)
  local found = { next = 0, count = 0, latest = lost.latest or 0 }
  for page in pages do
    for _, entry in ipairs(page.entries) do
      if entry.is_landmark then
        -- With no count, an old message that is still in its place shows that nothing has moved.
        local has_arrived = found.count == lost.count
          or (not lost.count and found.next == lost.next)
        if has_arrived or entry.time > found.latest then
          return found
        end
        bookmark.advance(found, entry)
      end
    end
  end
  return found
end

return bookmark
