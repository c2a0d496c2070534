-- Moves of git's HEAD while a session's commands run.

---@class HeadMoves
---@field private head? GitHead when stock was last taken in a command
---@field private move? { from: GitHead?, to: GitHead?, label: CommandLabel } not the session's own
local HeadMoves = {}
HeadMoves.__index = HeadMoves

---@return HeadMoves
function HeadMoves.new()
  return setmetatable({}, HeadMoves)
end

---@param a GitHead?
---@param b GitHead?
---@return boolean
function HeadMoves.is_same(a, b)
  a, b = a or {}, b or {}
  return a.commit == b.commit and a.branch == b.branch and a.operation == b.operation
end

---@param head GitHead? as a command starts, with no other running
function HeadMoves:start(head)
  self.head = head
end

---@param from GitHead?
---@param to GitHead?
---@return CommandLabel? label if commands were running all the while that HEAD moved so
function HeadMoves:label(from, to)
  local move = self.move
  if move and HeadMoves.is_same(move.from, from) and HeadMoves.is_same(move.to, to) then
    return move.label
  end
  return nil
end

---A move that a running command accounts for is known at once, unless an earlier one is untold.
---@async
---@param tracker Tracker
function HeadMoves:follow(tracker)
  local from, to = self.head, tracker.tree:head()
  self.head = to
  if not (from and to) or HeadMoves.is_same(from, to) then
    return
  end
  for _, work in ipairs(tracker.calls:own_work()) do
    if work:moved_head(tracker.tree.root, from, to) then
      if HeadMoves.is_same(tracker.head, from) then
        tracker:know_head(to)
      end
      return
    end
  end
  local began = self:label(tracker.head, from) and tracker.head or from
  self.move = { from = began, to = to, label = assert(tracker.calls:label()) }
end

return HeadMoves
