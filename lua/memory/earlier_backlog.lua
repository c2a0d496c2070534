-- Earlier releases kept a backlog and a ledger for each linked worktree. This moves them to the
-- clone's. It blocks.
local errors = require("project.errors")
local failure = require("base.failure")
local files = require("memory.backlog_files")
local fs = require("base.fs")
local ledger = require("memory.ledger")
local parts = require("memory.backlog_parts")
local state = require("place.state")
local tables = require("base.tables")

local earlier = {}

local NO_ROUND = -1 -- the two ledgers have counted their passes apart

---@param project Project
---@param from string
---@param stored Backlog
local function move_session(project, from, stored)
  local folder, messages = ledger.folder(project), {}
  if files.read(folder, stored.session).next > 0 then
    return
  end
  for _, part in ipairs(stored.parts) do
    tables.extend(messages, parts.read(files.parts_folder(from, stored.session), part))
  end
  for _, message in ipairs(messages) do
    message.round = NO_ROUND
  end
  stored.worktree, stored.parts = project.root, parts.of(messages)
  files.save(folder, stored)
end

---@param project Project
---@param from string
local function move(project, from)
  ledger.update(project, function(book)
    for _, shelf in ipairs({ "pending", "finished" }) do
      for _, stored in ipairs(files.all(from, shelf)) do
        move_session(project, from, stored)
      end
    end
    local own = state.read(from .. "/passes.json") or {}
    for _, reply in ipairs(own.held or {}) do
      book.last_held = book.last_held + 1
      table.insert(
        book.held,
        tables.merge(reply, { number = book.last_held, worktree = project.root })
      )
    end
    local times = ledger.times(book, project.root)
    times.context_at = math.max(times.context_at, own.context_at or 0)
    -- Under the lock, or two processes would both move its held replies. Their conversation is safe.
    failure.check(fs.remove(from))
  end)
end

---Never throws.
---@param project Project
function earlier.adopt(project)
  local from = project.state_dir .. "/memory"
  if from ~= ledger.folder(project) and fs.kind(from) then
    local ok, problem = failure.try(move, project, from)
    if not ok then
      errors.record(project, "memory", problem)
    end
  end
end

return earlier
