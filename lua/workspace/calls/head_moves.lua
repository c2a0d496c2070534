-- Moves of git's HEAD while a session's commands run.
local Reflog = require("workspace.calls.reflog")
local tables = require("base.tables")
local text = require("base.text")

---@class HeadMoves
---@field private tree Tree
---@field private reflog? Reflog
---@field private head? GitHead when stock was last taken in a command
---@field private own? { from: GitHead, to: GitHead } made on top of a move that was still untold
---@field private move? { from: GitHead?, to: GitHead?, label: CommandLabel } not the session's own
local HeadMoves = {}
HeadMoves.__index = HeadMoves

local CHANGES_BRANCH = tables.set({ "checkout", "branch" })

---@param tree Tree
---@return HeadMoves
function HeadMoves.new(tree)
  return setmetatable({ tree = tree }, HeadMoves)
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
  local git_folder = head and self.tree:git_folder()
  self.head, self.reflog = head, git_folder and Reflog.of(git_folder)
  if self.reflog then
    self.reflog:skip_to_end()
  end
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

---@param told GitHead? by a notice, which may be acknowledged after the session's next command
---@return GitHead? head with the session's own moves from there
function HeadMoves:after_own(told)
  local own = self.own
  self.own = nil
  return own and HeadMoves.is_same(own.from, told) and own.to or told
end

---@async
---@param tracker Tracker
---@return Work[] those of the running commands that may move HEAD
local function movers_of(tracker)
  local movers = {}
  for _, work in ipairs(tracker.calls:own_work()) do
    tables.extend(movers, work:head_movers(tracker.tree.root))
  end
  return movers
end

---@param movers Work[]
---@param logged LoggedMove
---@return boolean
local function made_by(movers, logged)
  for _, work in ipairs(movers) do
    local words, subject = tables.set(work.call.arguments), text.collapse(work.subject or "")
    local goes_on = words["--continue"] or words["--skip"] or words["--abort"]
    local is_named = words[logged.subcommand] and logged.message:find(subject, 1, true)
    if is_named or goes_on or work.call.name ~= "git" then
      return true
    end
  end
  return false
end

---Whether someone else has committed, pulled or reset since stock was last taken. Then a file that
---is as the index has it need not be the session's doing.
---@async
---@param tracker Tracker
---@return boolean
function HeadMoves:is_overtaken(tracker)
  local movers
  for _, logged in ipairs(self.reflog and self.reflog:moves() or {}) do
    movers = movers or movers_of(tracker)
    if not (CHANGES_BRANCH[logged.subcommand] or made_by(movers, logged)) then
      return true
    end
  end
  return false
end

---@private
---@param movers Work[]
---@param branch string? the one that HEAD has changed to
---@return boolean
function HeadMoves:has_switched(movers, branch)
  local spare, is_likely = 0, false
  for _, work in ipairs(movers) do
    if work.head == "switch" then
      local words = tables.set(work.call.arguments)
      if not branch or words[branch] or words["origin/" .. branch] then
        return true
      elseif not work.imports then
        local is_unnamed = words["-"] or words[false] -- the branch before, or one not known
        spare, is_likely = spare + 1, is_likely or not work.lingers or is_unnamed
      end
    end
  end
  for _, logged in ipairs(self.reflog and self.reflog:moves() or {}) do
    spare = spare - (logged.subcommand == "checkout" and 1 or 0)
  end
  return is_likely == true and spare >= 0
end

---@async
---@private
---@param tracker Tracker
---@param from GitHead
---@param to GitHead
---@return boolean
function HeadMoves:is_own(tracker, from, to)
  local movers = movers_of(tracker)
  if not movers[1] or self:is_overtaken(tracker) then
    return false
  end
  -- A rebase leaves its branch, and comes back to it.
  local stays = from.branch == to.branch or from.operation ~= to.operation
  return stays or self:has_switched(movers, to.branch)
end

---A move that a running command accounts for is known at once, unless an earlier one is untold.
---@async
---@param tracker Tracker
function HeadMoves:follow(tracker)
  local from, to = self.head, tracker.tree:head()
  if not (from and to) or HeadMoves.is_same(from, to) then
    self.head = to
    return
  end
  if not self:is_own(tracker, from, to) then
    local began = self:label(tracker.head, from) and tracker.head or from
    self.move = { from = began, to = to, label = assert(tracker.calls:label()) }
  elseif HeadMoves.is_same(tracker.head, from) then
    tracker:know_head(to)
    tracker.must_save = true
  else
    local goes_on = self.own and HeadMoves.is_same(self.own.to, from)
    self.own = { from = goes_on and self.own.from or from, to = to }
  end
  self:start(to)
end

return HeadMoves
